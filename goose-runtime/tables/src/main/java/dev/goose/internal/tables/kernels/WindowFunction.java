package dev.goose.internal.tables.kernels;

/** What a window computes for each row of a partition. An instance is for one thread. */
public abstract sealed class WindowFunction
    permits Shift, Ranking, SlidingAggregate, RunningQuantile {
  final long[] results;

  WindowFunction(long[] results) {
    this.results = results;
  }

  abstract void compute(SortedRows partition);
}
