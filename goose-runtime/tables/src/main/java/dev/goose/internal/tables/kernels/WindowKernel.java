package dev.goose.internal.tables.kernels;

import java.util.List;
import java.util.function.Supplier;

/** Computes windows that share their partitions and their order. */
public final class WindowKernel {
  private WindowKernel() {}

  /** Takes what makes each thread's functions. */
  public static void run(
      Partitions partitions,
      List<OrderKey> order,
      Supplier<List<WindowFunction>> functions,
      ParallelLoop threads) {
    threads.forEachPartition(
        partitions,
        () -> {
          SortedRows rows = new SortedRows();
          List<WindowFunction> own = functions.get();
          return partition -> {
            rows.load(partitions, partition, order);
            own.forEach(function -> function.compute(rows));
          };
        });
  }
}
