package dev.goose.history.estimate;

import dev.goose.cost.Call;
import java.util.Arrays;

/**
 * A level that nearly every call stays under: either a margin above the trend or, where that would
 * waste more, one level for all calls. Everything here is a logarithm.
 */
record Ceiling(double level, double margin, boolean followsTrend) {
  /** Aims above the 95% that is promised, since the next calls are never quite like the last. */
  private static final double COVERAGE = 0.975;

  /** For the little by which a steady task varies. */
  private static final double HEADROOM = Math.log(1.02);

  /** Divided by the number of calls, it makes up for the extremes that a few have not yet shown. */
  private static final double DOUBT = Math.log(2);

  /**
   * Fits a ceiling to some calls.
   *
   * @param errors how far each lay above a trend that was fitted without it
   */
  static Ceiling fit(double[] y, double[] errors) {
    double level = upperQuantile(y);
    double margin = upperQuantile(errors);
    double reserved = 0;
    for (int index = 0; index < y.length; index++) {
      reserved += Math.exp(y[index] - errors[index] + margin - level);
    }
    double allowance = HEADROOM + DOUBT / y.length;
    return new Ceiling(level + allowance, margin + allowance, reserved < y.length);
  }

  private static double upperQuantile(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    int rank = (int) Math.ceil(COVERAGE * (sorted.length + 1));
    return sorted[Math.min(rank, sorted.length) - 1];
  }

  double over(Trend trend, Call call) {
    return followsTrend && trend.places(call) ? trend.of(call) + margin : level;
  }
}
