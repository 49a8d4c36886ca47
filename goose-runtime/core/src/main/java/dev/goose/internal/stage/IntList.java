package dev.goose.internal.stage;

import java.util.Arrays;

/** A growing list of ints. */
public final class IntList {
  private int[] items;
  private int size;

  public IntList(int expected) {
    items = new int[Math.max(4, expected)];
  }

  public void add(int item) {
    if (size == items.length) {
      items = Arrays.copyOf(items, size + size / 2);
    }
    items[size++] = item;
  }

  public int get(int index) {
    return items[index];
  }

  int removeLast() {
    return items[--size];
  }

  public int size() {
    return size;
  }

  public int[] toArray() {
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
