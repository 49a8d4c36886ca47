package dev.goose.internal.tables.kernels;

/** The value some rows later, or earlier if the offset is negative. */
public final class Shift extends WindowFunction {
  private final long[] values;
  private final long offset;

  public Shift(long[] values, long offset, long[] results) {
    super(results);
    this.values = values;
    this.offset = offset;
  }

  @Override
  void compute(SortedRows partition) {
    int[] rows = partition.rows;
    for (int i = 0; i < partition.size; i++) {
      long other = i + offset;
      results[rows[i]] =
          other < 0 || other >= partition.size ? Cells.NULL : values[rows[(int) other]];
    }
  }
}
