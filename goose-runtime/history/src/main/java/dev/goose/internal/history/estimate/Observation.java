package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;

/**
 * What a call was measured at.
 *
 * @param run a number that the observations of one run share
 * @param count how many calls the amount is the mean of
 */
public record Observation(Call call, long run, long count, double amount) {}
