package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;
import java.util.Arrays;

/**
 * The bytes that nearly every call of a task stays within.
 *
 * <p>The bound is the trend times a high percentile of the task's own held-out errors, but no more
 * than the largest amount seen; both reach further after few calls. For an input outside the sizes
 * seen, the margin over the trend grows or shrinks with the input. Bytes that cost little are then
 * added, so that the calls that are missed are those that would be dearest to cover.
 */
final class UpperBound {
  /** Aims above the 95% that is promised, since the next calls are never quite like the last. */
  private static final double PERCENTILE = 0.96;

  /** Few values understate their tail. With about this many, it is taken to be twice as long. */
  private static final double FEW_CALLS = 7.2;

  /** An input outside the sizes seen changes the margin by at most this factor. */
  private static final double MOST_SCALING = 2;

  /** So many bytes more are not worth the risk of a failed call. */
  private static final double CHEAP_BYTES = 16 << 20;

  /** A small task is given only this share of its own errors in cheap bytes. */
  private static final double CHEAP_SHARE = 0.55;

  /** So much of what a bound saves against the ceiling is spent on a wider margin. */
  private static final double SAVINGS_SPENT = 0.05;

  /** Even a task that has never varied is taken to vary by this share. */
  private static final double LEAST_SCATTER = 0.02;

  /** The logarithm of an error is held within this, so that no product overflows. */
  private static final double LARGEST_ERROR = 100;

  /** Small and large calls seldom scatter alike, so each band of the trend has its own margin. */
  private static final int CALLS_IN_A_BAND = 128;

  private final Trend trend;
  private final double lowestTrend;
  private final double highestTrend;
  private final double leastInput;
  private final double mostInput;

  /** Two after one call, which shows no scatter at all. It soon fades. */
  private final double inexperience;

  /** The most that is reserved within the trend's range. No amount seen was larger. */
  private final double ceiling;

  private final double[] bandTops;

  /** For each band, a ratio to the trend that few calls exceed. */
  private final double[] highRatios;

  /**
   * Fits a bound to some calls.
   *
   * @param y the logarithm of each call's amount
   * @param errors how far each logarithm lay above a trend that was fitted without it
   */
  UpperBound(TrainingSet calls, Trend trend, double[] y, double[] errors) {
    this.trend = trend;
    int count = y.length;
    double[] amounts = new double[count];
    double[] predicted = new double[count];
    double[] ratios = new double[count];
    double least = Double.POSITIVE_INFINITY;
    double most = 0;
    for (int index = 0; index < count; index++) {
      amounts[index] = Math.exp(y[index]);
      predicted[index] = Math.exp(trend.of(calls.get(index)));
      ratios[index] = Math.exp(Numbers.clamp(errors[index], LARGEST_ERROR));
      double bytes = calls.get(index).inputBytes();
      if (bytes > 0) {
        least = Math.min(least, bytes);
        most = Math.max(most, bytes);
      }
    }
    leastInput = least;
    mostInput = most;
    highestTrend = Numbers.max(predicted);
    inexperience = Math.pow(2, Math.pow(count, -3));
    ceiling = Math.max(high(amounts), Numbers.max(amounts));

    double[] sorted = predicted.clone();
    Arrays.sort(sorted);
    lowestTrend = sorted[0];
    highRatios = new double[Math.max(1, count / CALLS_IN_A_BAND)];
    bandTops = new double[highRatios.length - 1];
    Arrays.setAll(bandTops, band -> sorted[(band + 1) * count / highRatios.length]);
    for (int band = 0; band < highRatios.length; band++) {
      Numbers inBand = new Numbers();
      for (int index = 0; index < count; index++) {
        if (band(predicted[index]) == band) {
          inBand.add(ratios[index]);
        }
      }
      highRatios[band] = high(inBand.size() < CALLS_IN_A_BAND / 2 ? ratios : inBand.toArray());
    }
  }

  double over(Call call) {
    double bytes = call.inputBytes();
    double extrapolated = Math.exp(trend.of(call));
    // Memory has a fixed part, so a trend is followed only halfway below where it has been seen.
    double predicted = Math.max(extrapolated, Math.sqrt(extrapolated * lowestTrend));
    double cap = ceiling * Math.max(1, predicted / highestTrend);
    double high = trend.places(call) ? predicted * highRatios[band(predicted)] : cap;
    double bound = predicted + Math.max(0, Math.min(high, cap) - predicted) * scaling(bytes);
    // Nothing shows that an input far larger than any before will not need more in proportion.
    double reach = mostInput * (mostInput / leastInput);
    if (reach > 0 && bytes > reach) {
      bound = Math.max(bound, ceiling * bytes / reach);
    }
    double scatter = CHEAP_SHARE * Math.max(0, high - predicted) + LEAST_SCATTER * bound;
    double cheap = Math.min(CHEAP_BYTES, scatter);
    return inexperience * (bound + cheap + SAVINGS_SPENT * Math.max(0, cap - bound));
  }

  /** Memory seldom rises as the input falls, even where the calls seen are too alike to show it. */
  private double scaling(double bytes) {
    if (mostInput == 0 || !Double.isFinite(bytes)) {
      return 1;
    }
    double outside = bytes / Math.max(leastInput, Math.min(mostInput, bytes));
    return Math.max(1 / MOST_SCALING, Math.min(MOST_SCALING, outside * outside));
  }

  private int band(double predicted) {
    int band = 0;
    while (band < bandTops.length && predicted > bandTops[band]) {
      band++;
    }
    return band;
  }

  /** The next value is under the kth smallest of n with a chance of k in n + 1. */
  private static double high(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    int count = sorted.length;
    double rank = Math.min(count, PERCENTILE * (count + 1));
    double below = sorted[(int) rank - 1];
    double percentile = below + rank % 1 * (sorted[(int) Math.ceil(rank) - 1] - below);
    return percentile + (percentile - Numbers.median(sorted)) * Math.pow(FEW_CALLS / count, 2);
  }
}
