package dev.goose.internal.optimise.passes;

import java.util.Arrays;

/** Sorts positions by their keys without boxing them. */
public final class IndexSort {
  private IndexSort() {}

  /** Returns the positions from the largest key down. Keys that all but tie keep their order. */
  public static int[] descending(double[] keys) {
    // The position takes the place of the key's last bits, so that one long holds both.
    long positionBits = (Long.highestOneBit(keys.length | 1) << 1) - 1;
    long[] packed = new long[keys.length];
    for (int i = 0; i < keys.length; i++) {
      long bits = Double.doubleToLongBits(0.0 - keys[i]);
      packed[i] = ((bits ^ ((bits >> 63) >>> 1)) & ~positionBits) | i;
    }
    Arrays.sort(packed);
    int[] order = new int[keys.length];
    for (int i = 0; i < order.length; i++) {
      order[i] = (int) (packed[i] & positionBits);
    }
    return order;
  }

  /** Returns the place of each number in a list that holds each once. */
  public static int[] places(int[] order) {
    int[] places = new int[order.length];
    for (int place = 0; place < order.length; place++) {
      places[order[place]] = place;
    }
    return places;
  }
}
