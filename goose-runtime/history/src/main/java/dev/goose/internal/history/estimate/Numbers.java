package dev.goose.internal.history.estimate;

import java.util.Arrays;

/** A growing list of numbers, and the robust summaries that the fits are made of. */
final class Numbers {
  private double[] values = new double[4];
  private int size;

  /** Selects the middle by Hoare's method. Sorting instead would be half the time of every fit. */
  static double median(double[] values, int from, int to) {
    double[] rest = Arrays.copyOfRange(values, from, to);
    int middle = rest.length / 2;
    for (int low = 0, high = rest.length - 1; low < high; ) {
      double pivot = rest[middle];
      int up = low;
      int down = high;
      while (up <= down) {
        while (rest[up] < pivot) {
          up++;
        }
        while (rest[down] > pivot) {
          down--;
        }
        if (up <= down) {
          double swapped = rest[up];
          rest[up++] = rest[down];
          rest[down--] = swapped;
        }
      }
      low = down < middle ? up : low;
      high = up > middle ? down : high;
    }
    double below = rest[(rest.length - 1) / 2];
    for (int i = 0; i < middle; i++) {
      below = Math.max(below, rest[i]);
    }
    return (below + rest[middle]) / 2;
  }

  static double median(double[] values) {
    return median(values, 0, values.length);
  }

  /**
   * Returns where a series stands now: the median of its last three values, so that one odd value
   * moves nothing and two in a row do. Of only two, the later wins.
   */
  static double latest(double[] series) {
    int length = series.length;
    return length < 3 ? series[length - 1] : median(series, length - 3, length);
  }

  static double max(double[] values) {
    double most = Double.NEGATIVE_INFINITY;
    for (double value : values) {
      most = Math.max(most, value);
    }
    return most;
  }

  static double clamp(double value, double limit) {
    return Math.max(-limit, Math.min(limit, value));
  }

  void add(double value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, 2 * size);
    }
    values[size++] = value;
  }

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  double median() {
    return median(values, 0, size);
  }

  double[] toArray() {
    return Arrays.copyOf(values, size);
  }
}
