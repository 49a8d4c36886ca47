package dev.goose.internal.tables.kernels;

/** A column to put rows in order by. */
public final class OrderKey {
  private final long[] cells;
  private final boolean ofDoubles;
  private final boolean nanIsNull;
  private final boolean descending;

  public OrderKey(long[] cells, boolean ofDoubles, boolean nanIsNull, boolean descending) {
    this.nanIsNull = nanIsNull;
    this.cells = cells;
    this.ofDoubles = ofDoubles;
    this.descending = descending;
  }

  /** Returns a row's key, which is lower for a row that comes sooner. */
  long at(int row) {
    long cell = ofDoubles ? Cells.withOneZero(cells[row]) : cells[row];
    if (nanIsNull && cell == Cells.NAN) {
      return Cells.NULL;
    }
    return descending ? Cells.reversed(cell) : cell;
  }
}
