package dev.goose.internal.plan;

import java.util.Arrays;

/** A set of small numbers that finds its lowest quickly: a bit for each, and one for each word. */
public final class RankSet {
  private final long[] words;
  private final long[] summary;
  private int firstInUse;

  public RankSet(int bound) {
    words = new long[(bound >> 6) + 1];
    summary = new long[(bound >> 12) + 1];
  }

  public void add(int rank) {
    words[rank >> 6] |= 1L << rank;
    summary[rank >> 12] |= 1L << (rank >> 6);
    firstInUse = Math.min(firstInUse, rank >> 12);
  }

  public void remove(int rank) {
    words[rank >> 6] &= ~(1L << rank);
    if (words[rank >> 6] == 0) {
      summary[rank >> 12] &= ~(1L << (rank >> 6));
    }
  }

  /** Returns the lowest member, or -1. */
  public int first() {
    for (; firstInUse < summary.length; firstInUse++) {
      if (summary[firstInUse] != 0) {
        int word = (firstInUse << 6) + Long.numberOfTrailingZeros(summary[firstInUse]);
        return (word << 6) + Long.numberOfTrailingZeros(words[word]);
      }
    }
    return -1;
  }

  public void clear() {
    Arrays.fill(words, 0);
    Arrays.fill(summary, 0);
  }
}
