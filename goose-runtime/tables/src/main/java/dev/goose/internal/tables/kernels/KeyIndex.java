package dev.goose.internal.tables.kernels;

import java.util.Arrays;

/** Numbers hashes in the order that they first come, in a table with linear probing. */
final class KeyIndex {
  /** A value that is never a key. */
  static final long NONE = 0;

  /**
   * While the table fits in a cache, it is kept this sparse, so that few keys need a second probe.
   */
  private static final int SPARSE_SLOTS = 1 << 15;

  private long[] keys = new long[16];
  private int size;

  /** Each key's number, plus one. */
  private int[] slots = new int[256];

  int size() {
    return size;
  }

  long key(int number) {
    return keys[number];
  }

  /** Returns a key's number, or -1. */
  int find(long key) {
    return slots[slot(key)] - 1;
  }

  /** Returns a key's number, giving it one if it is new. */
  int add(long key) {
    int slot = slot(key);
    if (slots[slot] != 0) {
      return slots[slot] - 1;
    }
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
    }
    keys[size++] = key;
    slots[slot] = size;
    if (size > slots.length / (slots.length < SPARSE_SLOTS ? 16 : 2)) {
      slots = new int[2 * slots.length];
      for (int number = 0; number < size; number++) {
        slots[slot(keys[number])] = number + 1;
      }
    }
    return size - 1;
  }

  /** Returns where a key is, or else where it would go. */
  private int slot(long key) {
    int mask = slots.length - 1;
    int slot = (int) (key >>> 24) & mask;
    while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
