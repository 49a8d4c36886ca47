package dev.goose.internal.optimise.search;

/**
 * Weighs storage against time, from the peak and the makespan of the plan that is to be improved. A
 * per cent more time than that must save three per cent of the peak, and no gain in time excuses a
 * higher peak than that.
 */
public record StorageGoal(double peak, double makespan) {
  /** Time that is saved counts too, or tiny tasks would never be batched. */
  private static final double SAVED_TIME_WEIGHT = 1;

  private static final double LOST_TIME_WEIGHT = 3;

  /** More than any difference that logarithms of times can make. */
  private static final double HIGHER_PEAK = 1e4;

  /** Returns what to make small. */
  public double cost(double newPeak, double newMakespan) {
    double time = StrictMath.log((newMakespan + 1e-12) / (makespan + 1e-12));
    return StrictMath.log(newPeak + 1)
        + time * (time > 0 ? LOST_TIME_WEIGHT : SAVED_TIME_WEIGHT)
        + (newPeak > peak * (1 + 1e-9) ? HIGHER_PEAK : 0);
  }
}
