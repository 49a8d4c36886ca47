package dev.goose.internal.history.estimate;

/**
 * Notices that a task as a whole has become faster or slower, and restates older runs at today's
 * level. What they say of sizes and keys then still counts, and their level does not.
 */
final class Drift {
  /** A smaller change is left alone, however steady the runs. */
  private static final double SMALLEST = Math.log(1.2);

  /** A larger change is believed, however noisy the runs. */
  private static final double CERTAIN = Math.log(3);

  /** A run of so many calls shows its own level; a smaller one is judged with its neighbours. */
  private static final int WIDE = 8;

  private Drift() {}

  /**
   * Shifts the logarithms of the runs that stand apart from the latest.
   *
   * @param residuals how far each call lies above the trend
   * @return whether any run was shifted
   */
  static boolean restate(TrainingSet calls, double[] residuals, double[] y) {
    int runs = calls.runCount();
    if (runs < 2) {
      return false;
    }
    double[] levels = new double[runs];
    int[] widths = new int[runs];
    double[] unexplained = withoutOwnLevels(calls, residuals);
    for (int index = 0; index < y.length; index++) {
      int run = calls.run(index);
      levels[run] += (unexplained[index] - levels[run]) / ++widths[run];
    }

    double threshold = Math.min(CERTAIN, Math.max(SMALLEST, 3 * usualStep(levels)));
    double today = Numbers.latest(levels);
    double[] shifts = new double[runs];
    boolean shifted = false;
    for (int run = 0; run < runs; run++) {
      double shift = today - (widths[run] >= WIDE ? levels[run] : smoothed(levels, run));
      if (Math.abs(shift) > threshold) {
        shifts[run] = shift;
        shifted = true;
      }
    }
    for (int index = 0; index < y.length; index++) {
      y[index] += shifts[calls.run(index)];
    }
    return shifted;
  }

  /** A run of busy keys is not a slow run, so a repeated call is compared with its own past. */
  private static double[] withoutOwnLevels(TrainingSet calls, double[] residuals) {
    double[] rest = residuals.clone();
    for (int[] repeats : calls.byIdentity()) {
      if (calls.run(repeats[0]) != calls.run(repeats[repeats.length - 1])) {
        double mean = 0;
        for (int index : repeats) {
          mean += residuals[index] / repeats.length;
        }
        for (int index : repeats) {
          rest[index] -= mean;
        }
      }
    }
    return rest;
  }

  private static double usualStep(double[] levels) {
    double[] steps = new double[levels.length - 1];
    for (int run = 0; run < steps.length; run++) {
      steps[run] = Math.abs(levels[run + 1] - levels[run]);
    }
    return Numbers.median(steps);
  }

  private static double smoothed(double[] levels, int run) {
    if (levels.length < 3) {
      return levels[run];
    }
    int from = Math.max(0, Math.min(run - 1, levels.length - 3));
    return Numbers.median(levels, from, from + 3);
  }
}
