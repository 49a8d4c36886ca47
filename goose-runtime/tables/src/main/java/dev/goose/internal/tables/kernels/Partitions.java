package dev.goose.internal.tables.kernels;

import java.util.Arrays;

/** The positions of the rows that have each key, in ascending order. */
public final class Partitions {
  private final KeyIndex index = new KeyIndex();
  private final int[] starts;
  private final int[] rows;

  /**
   * Takes each row's key, which is a hash, or zero at a position that has no row. Each thread
   * counts the keys in one slice of the rows, and later puts that slice's rows in their places.
   */
  public Partitions(long[] keys, ParallelLoop threads) {
    Slice[] slices =
        new Slice[Math.min(threads.count(), keys.length / ParallelLoop.BATCH_ROWS + 1)];
    long length = keys.length;
    Arrays.setAll(
        slices,
        i ->
            new Slice(
                keys,
                (int) (length * i / slices.length),
                (int) (length * (i + 1) / slices.length)));
    threads.forEach(slices.length, () -> i -> slices[i].count());
    for (Slice slice : slices) {
      for (int key = 0; key < slice.own.size(); key++) {
        index.add(slice.own.key(key));
      }
    }
    starts = new int[count() + 1];
    for (Slice slice : slices) {
      for (int key = 0; key < slice.own.size(); key++) {
        starts[index.find(slice.own.key(key)) + 1] += slice.places[key];
      }
    }
    for (int partition = 0; partition < count(); partition++) {
      starts[partition + 1] += starts[partition];
    }
    int[] next = starts.clone();
    for (Slice slice : slices) {
      for (int key = 0; key < slice.own.size(); key++) {
        int partition = index.find(slice.own.key(key));
        int size = slice.places[key];
        slice.places[key] = next[partition];
        next[partition] += size;
      }
    }
    int[] placed = new int[starts[count()]];
    threads.forEach(slices.length, () -> i -> slices[i].place(placed));
    rows = placed;
  }

  int count() {
    return index.size();
  }

  /** Returns how many rows the partitions before one have between them. */
  int start(int partition) {
    return starts[partition];
  }

  int size(int partition) {
    return starts[partition + 1] - starts[partition];
  }

  void copyRows(int partition, int[] into) {
    System.arraycopy(rows, starts[partition], into, 0, size(partition));
  }

  /** Returns the partition that has a key, or -1. */
  int find(long key) {
    return index.find(key);
  }

  private static final class Slice {
    final KeyIndex own = new KeyIndex();

    /** For each of its own keys, first how many rows have it, and then where the next one goes. */
    int[] places = new int[16];

    private final long[] keys;
    private final int from;
    private final int to;

    Slice(long[] keys, int from, int to) {
      this.keys = keys;
      this.from = from;
      this.to = to;
    }

    void count() {
      for (int row = from; row < to; row++) {
        if (keys[row] != KeyIndex.NONE) {
          int key = own.add(keys[row]);
          if (key == places.length) {
            places = Arrays.copyOf(places, 2 * key);
          }
          places[key]++;
        }
      }
    }

    void place(int[] rows) {
      for (int row = from; row < to; row++) {
        if (keys[row] != KeyIndex.NONE) {
          rows[places[own.find(keys[row])]++] = row;
        }
      }
    }
  }
}
