package dev.goose.tables.kernels;

import java.util.Arrays;

/** The positions of the rows that have each key, in ascending order. */
public final class Partitions {
  /** The key at a position that has no row, as a filter has dropped it. */
  static final long ABSENT = 0;

  private final int[] starts;
  private final int[] rows;

  // A table of keys with linear probing, at most a quarter full so that most are found at once.
  private long[] slots = new long[16];
  private int[] numbers = new int[slots.length];
  private int count;

  /** Takes each row's key, which is a hash whose upper bits are well mixed. */
  public Partitions(long[] keys) {
    int[] sizes = new int[16];
    for (long key : keys) {
      if (key != ABSENT) {
        int partition = add(key);
        if (partition == sizes.length) {
          sizes = Arrays.copyOf(sizes, 2 * partition);
        }
        sizes[partition]++;
      }
    }
    starts = new int[count + 1];
    for (int partition = 0; partition < count; partition++) {
      starts[partition + 1] = starts[partition] + sizes[partition];
    }
    rows = new int[starts[count]];
    int[] next = Arrays.copyOf(starts, count);
    for (int row = 0; row < keys.length; row++) {
      if (keys[row] != ABSENT) {
        rows[next[numbers[slot(keys[row])]]++] = row;
      }
    }
  }

  int count() {
    return count;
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
    int slot = slot(key);
    return slots[slot] == ABSENT ? -1 : numbers[slot];
  }

  private int add(long key) {
    int slot = slot(key);
    if (slots[slot] == ABSENT) {
      if (count >= slots.length / 4) {
        grow();
        slot = slot(key);
      }
      slots[slot] = key;
      numbers[slot] = count++;
    }
    return numbers[slot];
  }

  /** Returns where a key is, or else where it would go. */
  private int slot(long key) {
    int mask = slots.length - 1;
    int slot = (int) (key >>> 24) & mask;
    while (slots[slot] != key && slots[slot] != ABSENT) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    long[] oldSlots = slots;
    int[] oldNumbers = numbers;
    slots = new long[2 * oldSlots.length];
    numbers = new int[slots.length];
    for (int old = 0; old < oldSlots.length; old++) {
      if (oldSlots[old] != ABSENT) {
        int slot = slot(oldSlots[old]);
        slots[slot] = oldSlots[old];
        numbers[slot] = oldNumbers[old];
      }
    }
  }
}
