package dev.goose.internal.history.estimate;

import java.util.Arrays;

/**
 * The logarithm of an amount as a function of a {@link Feature}. Each is fitted by medians, so a
 * few wild points do not move it. Points come sorted by x.
 */
sealed interface Curve {
  /** The steepest growth that is believed: a cubic's. */
  double STEEPEST = 3;

  double at(double x);

  /** The amount is a power of the feature: a straight line on logarithmic scales. */
  record Power(double intercept, double exponent) implements Curve {
    static Power fit(double[] x, double[] y, double steepest) {
      double exponent = Numbers.clamp(medianSlope(x, y), steepest);
      return new Power(medianIntercept(x, y, exponent), exponent);
    }

    @Override
    public double at(double x) {
      return intercept + exponent * x;
    }
  }

  /** The amount is a fixed part plus so much for each unit, and never far below the least seen. */
  record Linear(double fixed, double perUnit, double floor) implements Curve {
    private static final int LINES_TRIED = 128;
    private static final int POINTS_JUDGED = 256;

    static Linear fit(double[] x, double[] y) {
      double[] units = exponentials(x);
      double[] amounts = exponentials(y);
      double perUnit = medianSlope(units, amounts);
      return new Linear(medianIntercept(units, amounts, perUnit), perUnit, floor(amounts));
    }

    /**
     * Returns the line that the points crowd closest to. Costs often keep to a sharp baseline with
     * scatter above it, and the median then lies in the scatter, where few calls are.
     */
    static Linear densest(double[] x, double[] y) {
      double[] units = exponentials(x);
      double[] amounts = exponentials(y);
      int half = x.length / 2;
      int stride = Math.max(1, x.length / POINTS_JUDGED);
      int judged = x.length / stride;
      Linear best = new Linear(amounts[half], 0, floor(amounts));
      double least = Double.POSITIVE_INFINITY;
      for (int from = 0; from < half; from += Math.max(1, half / LINES_TRIED)) {
        int to = from + half;
        if (units[to] > units[from]) {
          double perUnit = (amounts[to] - amounts[from]) / (units[to] - units[from]);
          double fixed = amounts[from] - perUnit * units[from];
          Loss loss = new Loss(judged);
          for (int i = 0; i < judged * stride; i += stride) {
            loss.add((fixed + perUnit * units[i]) / amounts[i]);
          }
          if (loss.value() < least) {
            least = loss.value();
            best = new Linear(fixed, perUnit, best.floor);
          }
        }
      }
      return best;
    }

    private static double[] exponentials(double[] logarithms) {
      double[] values = new double[logarithms.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = Math.exp(logarithms[i]);
      }
      return values;
    }

    private static double floor(double[] amounts) {
      double least = Double.POSITIVE_INFINITY;
      for (double amount : amounts) {
        least = Math.min(least, amount);
      }
      return least / 2;
    }

    @Override
    public double at(double x) {
      return Math.log(Math.max(floor, fixed + perUnit * Math.exp(x)));
    }
  }

  /**
   * The amount is that of the nearest neighbours, which suits steps and plateaus. Their medians are
   * joined up beforehand, so that an estimate costs one binary search.
   */
  final class Neighbours implements Curve {
    private final double[] knots;
    private final double[] heights;
    private final double slopeBefore;
    private final double slopeAfter;

    Neighbours(double[] x, double[] y, int window) {
      Numbers centres = new Numbers();
      Numbers medians = new Numbers();
      double previous = Double.NEGATIVE_INFINITY;
      for (int middle = 0; middle < x.length; middle += (window + 2) / 3) {
        int from = Math.max(0, Math.min(middle - window / 2, x.length - window));
        int to = Math.min(x.length, from + window);
        double centre = x[(from + to) / 2];
        if (centre > previous) {
          // Points with the same x are equally near, so a window takes all of them or none.
          while (from > 0 && x[from - 1] == x[from]) {
            from--;
          }
          while (to < x.length && x[to] == x[to - 1]) {
            to++;
          }
          centres.add(centre);
          medians.add(Numbers.median(y, from, to));
          previous = centre;
        }
      }
      knots = centres.toArray();
      heights = medians.toArray();
      int third = Math.min(knots.length, Math.max(4, knots.length / 3));
      slopeBefore = slope(0, third);
      slopeAfter = slope(knots.length - third, knots.length);
    }

    private double slope(int from, int to) {
      double[] x = Arrays.copyOfRange(knots, from, to);
      return Numbers.clamp(medianSlope(x, Arrays.copyOfRange(heights, from, to)), STEEPEST);
    }

    @Override
    public double at(double x) {
      int found = Arrays.binarySearch(knots, x);
      int right = found < 0 ? -found - 1 : found;
      if (right == 0 || right == knots.length) {
        int edge = Math.max(0, right - 1);
        return heights[edge] + (right == 0 ? slopeBefore : slopeAfter) * (x - knots[edge]);
      }
      double share = (x - knots[right - 1]) / (knots[right] - knots[right - 1]);
      return heights[right - 1] + share * (heights[right] - heights[right - 1]);
    }
  }

  /** Theil and Sen's slope, over a few hundred well-separated pairs rather than all of them. */
  private static double medianSlope(double[] x, double[] y) {
    int count = x.length;
    int step = 1 + count * count / 600;
    Numbers slopes = new Numbers();
    for (int gap = Math.max(1, Math.min(step, count / 2)); gap < count; gap += step) {
      for (int i = 0; i + gap < count; i++) {
        if (x[i + gap] > x[i]) {
          slopes.add((y[i + gap] - y[i]) / (x[i + gap] - x[i]));
        }
      }
    }
    return slopes.isEmpty() ? 0 : slopes.median();
  }

  private static double medianIntercept(double[] x, double[] y, double slope) {
    double[] intercepts = new double[x.length];
    for (int i = 0; i < x.length; i++) {
      intercepts[i] = y[i] - slope * x[i];
    }
    return Numbers.median(intercepts);
  }
}
