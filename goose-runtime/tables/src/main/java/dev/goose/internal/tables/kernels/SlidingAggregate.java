package dev.goose.internal.tables.kernels;

import java.util.Arrays;

/**
 * A statistic over a frame that moves forward through a partition, in constant time for each row.
 *
 * <p>Nothing is ever subtracted, so a NaN or a huge value leaves no trace once it is out of the
 * frame. Instead the frame is split. Its front has a summary from each row up to the split, and its
 * back has one running summary. When the front is used up, the back becomes the new front.
 */
public final class SlidingAggregate extends WindowFunction {
  /** What the extent of a frame is counted in. */
  public enum Unit {
    /** Rows, up to and including the row's own. */
    ROWS,
    /** The first key of the order, up to the last row that has the row's own. */
    KEY,
    /** The frame is the whole partition. */
    NONE
  }

  private final AggregateKind statistic;
  private final long[] cells;
  private final Unit unit;
  private final long extent;
  private final int least;
  private final PartialAggregate back;
  private final PartialAggregate spare;
  private PartialAggregate[] front = {};
  private long[] values = {};
  private int split;
  private int end;

  /** Takes the least number of values that a frame must hold for its result not to be null. */
  public SlidingAggregate(
      AggregateKind statistic, long[] cells, Unit unit, long extent, int least, long[] results) {
    super(results);
    this.statistic = statistic;
    this.cells = cells;
    this.unit = unit;
    this.extent = extent;
    this.least = least;
    back = new PartialAggregate(statistic);
    spare = new PartialAggregate(statistic);
  }

  @Override
  void compute(SortedRows partition) {
    int size = partition.size;
    int[] rows = partition.rows;
    long[] keys = partition.keys;
    if (values.length < size) {
      values = new long[size];
    }
    for (int i = 0; i < size; i++) {
      values[i] = cells[rows[i]];
    }
    split = 0;
    end = 0;
    back.clear();
    for (int i = 0, from = 0; i < size; i++) {
      if (unit == Unit.ROWS) {
        results[rows[i]] = of((int) Math.max(0, i + 1L - extent), i + 1);
      } else if (unit == Unit.NONE) {
        results[rows[i]] = of(0, size);
      } else if (keys[i] == Cells.NULL) {
        results[rows[i]] = Cells.NULL;
      } else {
        int to = end;
        while (to < size && keys[to] <= keys[i]) {
          to++;
        }
        while (Long.compareUnsigned(keys[i] - keys[from], extent) >= 0) {
          from++;
        }
        results[rows[i]] = of(from, to);
      }
    }
  }

  /** Returns the result for a frame, neither end of which is before that of the last. */
  private long of(int from, int to) {
    for (; end < to; end++) {
      spare.set(values[end]);
      back.join(back, spare);
    }
    if (from > split) {
      turn(from);
    }
    if (from == split) {
      return back.result(least);
    }
    spare.join(front[split - 1 - from], back);
    return spare.result(least);
  }

  /** Makes the whole frame the front, whose summaries are counted back from the split. */
  private void turn(int from) {
    int known = front.length;
    if (known < end - from) {
      front = Arrays.copyOf(front, Math.max(end - from, known + known / 2));
      for (int i = known; i < front.length; i++) {
        front[i] = new PartialAggregate(statistic);
      }
    }
    split = end;
    back.clear();
    PartialAggregate later = back;
    for (int i = 0; i < split - from; i++) {
      spare.set(values[split - 1 - i]);
      front[i].join(spare, later);
      later = front[i];
    }
  }
}
