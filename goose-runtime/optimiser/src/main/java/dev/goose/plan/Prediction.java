package dev.goose.plan;

/**
 * What the {@link Simulator} expects of a plan. An amount is NaN where it rests on unknown costs.
 *
 * @param makespan seconds from the first job's start to the last one's end
 * @param peakBytes the most bytes of tasks' outputs that are alive at once
 * @param workerSeconds seconds for which jobs hold cores, over all cores
 * @param money the price of those seconds alone, as where idle workers cost nothing
 */
public record Prediction(double makespan, double peakBytes, double workerSeconds, double money) {}
