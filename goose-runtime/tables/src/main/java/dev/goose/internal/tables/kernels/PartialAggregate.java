package dev.goose.internal.tables.kernels;

/** What a statistic needs to know of some consecutive values. It passes over nulls. */
final class PartialAggregate {
  private final AggregateKind statistic;
  private int count;

  /** The value chosen, or the sum of whole numbers. */
  private long cell;

  /** The sum of doubles, or for a variance their mean. */
  private double total;

  /** The sum of their squared distances from the mean. */
  private double squares;

  PartialAggregate(AggregateKind statistic) {
    this.statistic = statistic;
  }

  void clear() {
    count = 0;
  }

  void set(long value) {
    count = value == Cells.NULL ? 0 : 1;
    cell = value;
    total = Cells.toDouble(value);
    squares = 0;
  }

  /**
   * Becomes the summary of two runs of values, either of which may be this.
   *
   * @throws ArithmeticException if a sum of whole numbers overflows
   */
  void join(PartialAggregate earlier, PartialAggregate later) {
    if (earlier.count == 0 || later.count == 0) {
      PartialAggregate only = earlier.count == 0 ? later : earlier;
      count = only.count;
      cell = only.cell;
      total = only.total;
      squares = only.squares;
      return;
    }
    int both = earlier.count + later.count;
    switch (statistic) {
      case COUNT, FIRST -> cell = earlier.cell;
      case LAST -> cell = later.cell;
      case MIN -> cell = Math.min(earlier.cell, later.cell);
      case MAX -> cell = Math.max(earlier.cell, later.cell);
      case WHOLE_SUM -> cell = Math.addExact(earlier.cell, later.cell);
      case SUM, MEAN -> total = earlier.total + later.total;
      case VARIANCE, DEVIATION -> {
        // The pairwise update of Chan, Golub and LeVeque, which never subtracts two large sums.
        double gap = later.total - earlier.total;
        double step = gap * (later.count / (double) both);
        squares = earlier.squares + later.squares + gap * step * earlier.count;
        total = earlier.total + step;
      }
    }
    count = both;
  }

  /** Returns the statistic, which is null if there are fewer values than the least. */
  long result(int least) {
    if (count < least) {
      return Cells.NULL;
    }
    return switch (statistic) {
      case COUNT -> count;
      case WHOLE_SUM -> count == 0 ? 0 : wholeSum();
      case SUM -> count == 0 ? 0 : Cells.of(total);
      case MEAN -> count == 0 ? Cells.NULL : Cells.of(total / count);
      case VARIANCE -> count < 2 ? Cells.NULL : Cells.of(variance());
      case DEVIATION -> count < 2 ? Cells.NULL : Cells.of(Math.sqrt(variance()));
      case MIN, MAX, FIRST, LAST -> count == 0 ? Cells.NULL : cell;
    };
  }

  private long wholeSum() {
    if (cell == Cells.NULL) {
      throw new ArithmeticException("The sum would be taken for null");
    }
    return cell;
  }

  private double variance() {
    return Double.isFinite(total) ? squares / (count - 1) : Double.NaN;
  }
}
