package dev.goose;

import dev.goose.schedule.Schedule;

/**
 * A stage's jobs, and what was expected of them.
 *
 * @param keys how many combinations of keys it runs over
 * @param predictedSeconds NaN if some task's time was unknown
 * @param workSeconds the predicted time of all its calls, added up
 */
record PlannedStage(Schedule schedule, int keys, double predictedSeconds, double workSeconds) {}
