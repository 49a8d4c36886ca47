package dev.goose.internal.run;

import dev.goose.internal.stage.Schedule;
import dev.goose.internal.stage.Window;

/**
 * A stage's jobs, and what was expected of them.
 *
 * @param window the combinations of keys that it runs over
 * @param predictedSeconds NaN if some task's time was unknown
 * @param workSeconds the predicted time of all its calls, added up
 */
record PlannedStage(
    Schedule schedule, Window window, double predictedSeconds, double workSeconds) {}
