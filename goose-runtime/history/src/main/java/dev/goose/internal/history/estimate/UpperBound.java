package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;
import java.util.Arrays;

/**
 * A level that nearly every call stays under: a margin above the trend or, where that would waste
 * more, one level for all calls. Small and large calls seldom scatter alike, so with enough calls
 * each band of the trend has its own margin. Everything here is a logarithm.
 */
final class UpperBound {
  /** Aims above the 95% that is promised, since the next calls are never quite like the last. */
  private static final double COVERAGE = 0.965;

  /** For the little by which even a steady task varies. */
  private static final double HEADROOM = Math.log(1.01);

  /** After one call the bound is twice its amount. This fades once calls show their own scatter. */
  private static final double INITIAL_MARGIN = Math.log(2);

  private static final int FEWEST_IN_A_BAND = 128;

  private final Trend trend;
  private final double highestTrend;

  /** The largest input that history is taken to speak for. */
  private final double reach;

  private final double level;

  /** Within the trend's range, no margin reaches above this. */
  private final double cap;

  private final double[] bandTops;
  private final double[] margins;
  private final boolean followsTrend;

  /**
   * Fits a bound to some calls.
   *
   * @param errors how far each lay above the trend, or above one fitted without it if that is more
   */
  UpperBound(TrainingSet calls, Trend trend, double[] y, double[] errors) {
    this.trend = trend;
    reach = reach(calls);
    level = upperQuantile(y);
    double most = level;
    double[] predicted = new double[y.length];
    double highest = Double.NEGATIVE_INFINITY;
    for (int index = 0; index < y.length; index++) {
      predicted[index] = trend.of(calls.get(index));
      highest = Math.max(highest, predicted[index]);
      most = Math.max(most, y[index] + HEADROOM);
    }
    highestTrend = highest;
    cap = most;
    bandTops = bandTops(predicted);
    margins = new double[bandTops.length + 1];
    for (int band = 0; band < margins.length; band++) {
      Numbers inBand = new Numbers();
      for (int index = 0; index < y.length; index++) {
        if (band(predicted[index]) == band) {
          inBand.add(errors[index]);
        }
      }
      margins[band] =
          upperQuantile(inBand.size() < FEWEST_IN_A_BAND / 2 ? errors : inBand.toArray());
    }
    double reserved = 0;
    for (double each : predicted) {
      reserved += Math.exp(Math.min(each + margins[band(each)], cap) - level);
    }
    followsTrend = reserved < y.length;
  }

  double over(Call call) {
    double predicted = trend.of(call);
    double beyond = Math.max(0, predicted - highestTrend);
    double upperBound =
        followsTrend && trend.places(call)
            ? Math.min(predicted + margins[band(predicted)], cap + beyond)
            : level + beyond;
    // Nothing shows that an input far larger than any before will not need more in proportion.
    return call.inputBytes() > reach
        ? Math.max(upperBound, level + Math.log(call.inputBytes() / reach))
        : upperBound;
  }

  /** Returns the input size that is as far above those seen as they span, or NaN if none was. */
  private static double reach(TrainingSet calls) {
    double least = Double.POSITIVE_INFINITY;
    double most = 0;
    for (int index = 0; index < calls.size(); index++) {
      double bytes = calls.get(index).inputBytes();
      if (bytes > 0) {
        least = Math.min(least, bytes);
        most = Math.max(most, bytes);
      }
    }
    return most == 0 ? Double.NaN : most * (most / least);
  }

  private static double[] bandTops(double[] predicted) {
    double[] sorted = predicted.clone();
    Arrays.sort(sorted);
    int bands = Math.max(1, sorted.length / FEWEST_IN_A_BAND);
    double[] tops = new double[bands - 1];
    for (int band = 1; band < bands; band++) {
      tops[band - 1] = sorted[band * sorted.length / bands];
    }
    return tops;
  }

  private int band(double predicted) {
    int band = 0;
    while (band < bandTops.length && predicted > bandTops[band]) {
      band++;
    }
    return band;
  }

  /**
   * The next value is under the kth smallest of n with a chance of k in n + 1. Where even the
   * largest falls short of the coverage, the upper half is extended as an exponential tail.
   */
  private static double upperQuantile(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    int count = sorted.length;
    double allowance = HEADROOM + INITIAL_MARGIN / ((double) count * count);
    double rank = COVERAGE * (count + 1);
    if (rank < count) {
      int below = (int) rank;
      return sorted[below - 1] + (rank - below) * (sorted[below] - sorted[below - 1]) + allowance;
    }
    double median = Numbers.median(sorted);
    double scale = 0;
    for (int index = count / 2; index < count; index++) {
      scale += (sorted[index] - median) / (count - count / 2);
    }
    return sorted[count - 1] - scale * Math.log((1 - COVERAGE) * (count + 1)) + allowance;
  }
}
