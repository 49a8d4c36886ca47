package dev.goose.internal.tables.kernels;

import java.util.List;

/**
 * One partition's rows in order, in arrays that are used again for the next. The sort is stable. It
 * distributes the rows into about as many buckets as there are rows, by the upper bits of their
 * keys, and does the same for any bucket that is still too large for an insertion sort.
 */
final class SortedRows {
  private static final int MOST_INSERTED = 24;
  private static final int MOST_BITS = 13;

  int size;
  int[] rows = {};

  /** Each row's first key. */
  long[] keys = {};

  private int[] spareRows = {};
  private long[] spareKeys = {};

  void load(Partitions partitions, int partition, List<OrderKey> order) {
    size = partitions.size(partition);
    if (rows.length < size) {
      rows = new int[size];
      keys = new long[size];
    }
    partitions.copyRows(partition, rows);
    for (int i = order.size() - 1; i >= 0; i--) {
      sortBy(order.get(i));
    }
  }

  private void sortBy(OrderKey key) {
    for (int i = 0; i < size; i++) {
      keys[i] = key.at(rows[i]);
    }
    int ordered = 1;
    while (ordered < size && keys[ordered - 1] <= keys[ordered]) {
      ordered++;
    }
    if (ordered < size) {
      if (spareRows.length < size) {
        spareRows = new int[size];
        spareKeys = new long[size];
      }
      if (size > MOST_INSERTED) {
        distribute(0, size);
      }
      insert();
    }
  }

  /** Leaves every row of a range within a small bucket of its place. */
  private void distribute(int from, int to) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, keys[i]);
      greatest = Math.max(greatest, keys[i]);
    }
    if (least == greatest) {
      return;
    }
    // Differences are unsigned, since they may pass the greatest long.
    int bits = Math.min(MOST_BITS, Integer.SIZE + 1 - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - bits);
    int[] ends = new int[(int) ((greatest - least) >>> shift) + 1];
    for (int i = from; i < to; i++) {
      ends[(int) ((keys[i] - least) >>> shift)]++;
    }
    for (int bucket = 0, start = from; bucket < ends.length; bucket++) {
      int count = ends[bucket];
      ends[bucket] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      int place = ends[(int) ((keys[i] - least) >>> shift)]++;
      spareKeys[place] = keys[i];
      spareRows[place] = rows[i];
    }
    System.arraycopy(spareKeys, from, keys, from, to - from);
    System.arraycopy(spareRows, from, rows, from, to - from);
    int start = from;
    for (int end : ends) {
      if (end - start > MOST_INSERTED) {
        distribute(start, end);
      }
      start = end;
    }
  }

  private void insert() {
    for (int i = 1; i < size; i++) {
      long key = keys[i];
      int row = rows[i];
      int place = i;
      for (; place > 0 && keys[place - 1] > key; place--) {
        keys[place] = keys[place - 1];
        rows[place] = rows[place - 1];
      }
      keys[place] = key;
      rows[place] = row;
    }
  }
}
