package dev.goose.internal.tables.kernels;

import java.util.List;

/**
 * The right side of an as-of join, sorted so that each row on the left finds its match by a binary
 * search. No key or time on the right is null.
 */
public final class AsOfKernel {
  /** Which row on the right matches: the nearest that is before or after, or perhaps level. */
  public record Search(boolean looksBack, boolean takesEqual) {}

  private final Partitions partitions;
  private final Search search;
  private final int[] rows;
  private final long[] times;

  /** Takes the right's partitions, and its times in ascending order. */
  public AsOfKernel(Partitions partitions, OrderKey time, Search search, ParallelLoop threads) {
    this.partitions = partitions;
    this.search = search;
    rows = new int[partitions.start(partitions.count())];
    times = new long[rows.length];
    threads.forEachPartition(
        partitions,
        () -> {
          SortedRows sorted = new SortedRows();
          return partition -> {
            sorted.load(partitions, partition, List.of(time));
            System.arraycopy(sorted.rows, 0, rows, partitions.start(partition), sorted.size);
            System.arraycopy(sorted.keys, 0, times, partitions.start(partition), sorted.size);
          };
        });
  }

  /** For each row on the left, copies the cells of its match from some columns to their results. */
  public void join(
      long[] keys,
      OrderKey time,
      List<long[]> columns,
      List<long[]> results,
      ParallelLoop threads) {
    threads.forEach(
        keys.length / ParallelLoop.BATCH_ROWS + 1,
        () -> {
          int[] matches = new int[ParallelLoop.BATCH_ROWS];
          return batch -> {
            int first = batch * ParallelLoop.BATCH_ROWS;
            int size = Math.min(ParallelLoop.BATCH_ROWS, keys.length - first);
            for (int i = 0; i < size; i++) {
              matches[i] = match(keys[first + i], time.at(first + i));
            }
            for (int column = 0; column < columns.size(); column++) {
              long[] cells = columns.get(column);
              long[] result = results.get(column);
              for (int i = 0; i < size; i++) {
                result[first + i] = matches[i] < 0 ? Cells.NULL : cells[matches[i]];
              }
            }
          };
        });
  }

  /** Returns the position on the right that matches, or -1. */
  private int match(long key, long time) {
    int partition = partitions.find(key);
    if (partition < 0 || time == Cells.NULL) {
      return -1;
    }
    int start = partitions.start(partition);
    int end = partitions.start(partition + 1);
    int later = firstAtLeast(search.looksBack == search.takesEqual ? time + 1 : time, start, end);
    int found = search.looksBack ? later - 1 : later;
    return found < start || found == end ? -1 : rows[found];
  }

  private int firstAtLeast(long time, int start, int end) {
    int base = start;
    for (int size = end - start; size > 1; size -= size / 2) {
      base = times[base + size / 2 - 1] < time ? base + size / 2 : base;
    }
    return times[base] < time ? base + 1 : base;
  }
}
