package dev.goose.history;

import java.util.Map;

/**
 * What a store knows of a task over all time.
 *
 * @param calls how many calls succeeded
 * @param failures how many failed
 * @param figures those that are known: an unknown figure is absent, never zero
 */
public record TaskStatistics(
    String task, long calls, long failures, Map<Statistic, Double> figures) {}
