package dev.goose.internal.tables.kernels;

import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * An interpolated quantile of the doubles so far, in logarithmic time for each row. The values up
 * to the quantile are in one heap and the rest in another, so its two neighbours are at their tops.
 */
public final class RunningQuantile extends WindowFunction {
  private final long[] cells;
  private final double fraction;

  public RunningQuantile(long[] cells, double fraction, long[] results) {
    super(results);
    this.cells = cells;
    this.fraction = fraction;
  }

  @Override
  void compute(SortedRows partition) {
    PriorityQueue<Long> lower = new PriorityQueue<>(Comparator.reverseOrder());
    PriorityQueue<Long> upper = new PriorityQueue<>();
    long result = Cells.NULL;
    for (int i = 0; i < partition.size; i++) {
      int row = partition.rows[i];
      if (cells[row] != Cells.NULL) {
        lower.add(cells[row]);
        upper.add(lower.remove());
        double place = (lower.size() + upper.size() - 1) * fraction;
        while (lower.size() <= place) {
          lower.add(upper.remove());
        }
        double beyond = place - Math.floor(place);
        result = beyond == 0 ? lower.element() : between(lower.element(), upper.element(), beyond);
      }
      results[row] = result;
    }
  }

  private static long between(long low, long high, double part) {
    return Cells.of(Cells.toDouble(low) * (1 - part) + Cells.toDouble(high) * part);
  }
}
