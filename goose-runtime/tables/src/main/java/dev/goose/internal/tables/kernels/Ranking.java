package dev.goose.internal.tables.kernels;

/** Each row's place in the order. Only a row number is given where the key is null. */
public final class Ranking extends WindowFunction {
  /** What rows with equal keys get. */
  public enum Ties {
    NEXT_NUMBER,
    FIRST_PLACE,
    DENSE_PLACE,
    MEAN_PLACE
  }

  private final Ties ties;

  public Ranking(Ties ties, long[] results) {
    super(results);
    this.ties = ties;
  }

  @Override
  void compute(SortedRows partition) {
    long[] keys = partition.keys;
    boolean shared = ties != Ties.NEXT_NUMBER;
    int start = 0;
    for (int distinct = 1; start < partition.size; distinct++) {
      int end = start + 1;
      while (shared && end < partition.size && keys[end] == keys[start]) {
        end++;
      }
      long place =
          switch (ties) {
            case NEXT_NUMBER, FIRST_PLACE -> start + 1L;
            case DENSE_PLACE -> distinct;
            case MEAN_PLACE -> Cells.of((start + 1.0 + end) / 2);
          };
      long result = shared && keys[start] == Cells.NULL ? Cells.NULL : place;
      for (; start < end; start++) {
        results[partition.rows[start]] = result;
      }
    }
  }
}
