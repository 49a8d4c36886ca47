package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;
import java.util.Arrays;

/**
 * The bytes that nearly every call of a task stays within.
 *
 * <p>The bound is the trend times a high percentile of the task's own held-out errors or, where
 * that would reserve more, the same percentile of its amounts. Its margin widens where the errors
 * say less: after few calls, and for an input outside the sizes seen. Up to half the margin is then
 * added again, as far as that is cheap.
 */
final class UpperBound {
  /** Aims above the 95% that is promised, since the next calls are never quite like the last. */
  private static final double PERCENTILE = 0.97;

  /** A few values tend to understate their tail, so it is taken to be so many times as long. */
  private static final double TAIL_WIDENING = 2.5;

  /** So many bytes more are not worth the risk of a failed call. */
  private static final double CHEAP_BYTES = 32 << 20;

  /** So much of what a bound saves against the ceiling also counts as cheap. */
  private static final double CHEAP_SAVINGS = 0.1;

  /** Memory often levels off, so only this share of a rise above the ceiling is believed. */
  private static final double ABOVE_CEILING = 0.25;

  /** Even a task that has never varied is taken to vary by this share. */
  private static final double LEAST_SCATTER = 0.01;

  /** The logarithm of an error is held within this, so that no product overflows. */
  private static final double LARGEST_ERROR = 100;

  /** Small and large calls seldom scatter alike, so each band of the trend has its own margin. */
  private static final int CALLS_IN_A_BAND = 128;

  /** The middle of some values, and a level that few exceed. Their difference is the margin. */
  private record Spread(double median, double high) {
    static Spread of(double[] values) {
      double[] sorted = values.clone();
      Arrays.sort(sorted);
      int count = sorted.length;
      double median = Numbers.median(sorted);
      double rank = PERCENTILE * count + 0.5;
      if (rank < count) {
        int below = (int) rank;
        double step = sorted[below] - sorted[below - 1];
        return new Spread(median, sorted[below - 1] + (rank - below) * step);
      }
      // Too few values reach the percentile, so the upper half is extended as an exponential tail.
      double excess = 0;
      for (int index = count / 2; index < count; index++) {
        excess += (sorted[index] - median) / (count - count / 2);
      }
      double shortfall = -Math.log(2 * count * (1 - PERCENTILE));
      return new Spread(median, sorted[count - 1] + TAIL_WIDENING * excess * shortfall);
    }

    double plusMargins(double margins) {
      return median + margins * (high - median);
    }
  }

  private final Trend trend;
  private final double highestTrend;
  private final double leastInput;
  private final double mostInput;

  /** Two after one call. It fades as calls come to show their own scatter. */
  private final double inexperience;

  private final Spread amounts;

  /** Reaches at least the largest amount seen. */
  private final Spread ceiling;

  private final double[] bandTops;

  /** For each band, the ratios of the amounts to the trend. */
  private final Spread[] ratios;

  private final boolean followsTrend;

  /**
   * Fits a bound to some calls.
   *
   * @param y the logarithm of each call's amount
   * @param errors how far each logarithm lay above a trend that was fitted without it
   */
  UpperBound(TrainingSet calls, Trend trend, double[] y, double[] errors) {
    this.trend = trend;
    int count = y.length;
    double[] measured = new double[count];
    double[] predicted = new double[count];
    double[] ratio = new double[count];
    double least = Double.POSITIVE_INFINITY;
    double most = 0;
    for (int index = 0; index < count; index++) {
      measured[index] = Math.exp(y[index]);
      predicted[index] = Math.exp(trend.of(calls.get(index)));
      ratio[index] = Math.exp(Numbers.clamp(errors[index], LARGEST_ERROR));
      double bytes = calls.get(index).inputBytes();
      if (bytes > 0) {
        least = Math.min(least, bytes);
        most = Math.max(most, bytes);
      }
    }
    leastInput = least;
    mostInput = most;
    highestTrend = Numbers.max(predicted);
    inexperience = Math.pow(2, 1.0 / count / count);
    amounts = Spread.of(measured);
    ceiling = new Spread(amounts.median, Math.max(amounts.high, Numbers.max(measured)));

    bandTops = bandTops(predicted);
    ratios = new Spread[bandTops.length + 1];
    for (int band = 0; band < ratios.length; band++) {
      Numbers inBand = new Numbers();
      for (int index = 0; index < count; index++) {
        if (band(predicted[index]) == band) {
          inBand.add(ratio[index]);
        }
      }
      ratios[band] = Spread.of(inBand.size() < CALLS_IN_A_BAND / 2 ? ratio : inBand.toArray());
    }
    double reserved = 0;
    for (double each : predicted) {
      reserved += damped(each * ratios[band(each)].high, ceiling.high) / amounts.high;
    }
    followsTrend = reserved < count;
  }

  double over(Call call) {
    double bytes = call.inputBytes();
    double margins = 1 + novelty(bytes);
    double bound = withMargins(call, margins);
    // Nothing shows that an input far larger than any before will not need more in proportion.
    double reach = mostInput * (mostInput / leastInput);
    if (reach > 0 && bytes > reach) {
      bound = Math.max(bound, amounts.high * bytes / reach);
    }
    double generous = Math.max(withMargins(call, margins + 0.5), bound * (1 + LEAST_SCATTER));
    double cheap = CHEAP_BYTES + CHEAP_SAVINGS * Math.max(0, ceiling.high - bound);
    return inexperience * Math.min(generous, bound + cheap);
  }

  private double withMargins(Call call, double margins) {
    double predicted = Math.exp(trend.of(call));
    double growth = Math.max(1, predicted / highestTrend);
    return followsTrend && trend.places(call)
        ? damped(
            predicted * ratios[band(predicted)].plusMargins(margins),
            growth * ceiling.plusMargins(margins))
        : growth * amounts.plusMargins(margins);
  }

  private static double damped(double bound, double ceiling) {
    return bound <= ceiling ? bound : ceiling + ABOVE_CEILING * (bound - ceiling);
  }

  /** Returns 0 for a size among those seen, rising to 1 at as far outside them as they span. */
  private double novelty(double bytes) {
    double outside = Math.log(Math.max(bytes / mostInput, leastInput / bytes));
    double span = Math.log(mostInput / leastInput);
    if (mostInput > 0 && outside > 0) {
      return outside < span ? outside / span : 1;
    }
    return 0;
  }

  private static double[] bandTops(double[] predicted) {
    double[] sorted = predicted.clone();
    Arrays.sort(sorted);
    int bands = Math.max(1, sorted.length / CALLS_IN_A_BAND);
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
}
