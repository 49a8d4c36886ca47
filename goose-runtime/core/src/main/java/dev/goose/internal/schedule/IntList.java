package dev.goose.internal.schedule;

import java.util.Arrays;

/** A growing list of ints. */
final class IntList {
  private int[] items;
  private int size;

  IntList(int expected) {
    items = new int[Math.max(4, expected)];
  }

  void add(int item) {
    if (size == items.length) {
      items = Arrays.copyOf(items, size + size / 2);
    }
    items[size++] = item;
  }

  int get(int index) {
    return items[index];
  }

  int removeLast() {
    return items[--size];
  }

  int size() {
    return size;
  }

  int[] toArray() {
    return Arrays.copyOf(items, size);
  }

  /** Returns the array that holds the items now, which may be longer. */
  int[] backing() {
    return items;
  }

  void clear() {
    size = 0;
  }
}
