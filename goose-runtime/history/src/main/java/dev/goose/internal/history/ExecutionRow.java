package dev.goose.internal.history;

import dev.goose.history.Execution;
import org.jspecify.annotations.Nullable;

/**
 * An execution as a store holds it.
 *
 * @param id what makes a row that is sent twice count once
 * @param run what the rows of one run share, or null if the row stands alone
 * @param ranAt when it ran, in milliseconds since 1970
 */
public record ExecutionRow(String id, @Nullable String run, long ranAt, Execution execution) {
  /** The most characters in an id or in the name of a run or a task. */
  public static final int LONGEST_NAME = 500;

  private static final char REPLACEMENT = '\uFFFD';

  /** Refuses names that a database could not index. */
  public ExecutionRow {
    check("the id", id);
    check("the task's name", execution.call().task());
    if (run != null) {
      check("the run's name", run);
    }
  }

  public static boolean isStorable(String name) {
    for (int at = 0; at < name.length(); at++) {
      if (at >= LONGEST_NAME || name.charAt(at) == 0 || Character.isSurrogate(name.charAt(at))) {
        return storable(name).equals(name);
      }
    }
    return !name.isEmpty();
  }

  /** Returns the nearest name that both databases give back as it is. They count code points. */
  public static String storable(String name) {
    StringBuilder kept = new StringBuilder(name.length());
    for (int at = 0, count = 0; at < name.length() && count < LONGEST_NAME; count++) {
      int point = name.codePointAt(at);
      boolean broken =
          point == 0 || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE);
      kept.appendCodePoint(broken ? REPLACEMENT : point);
      at += Character.charCount(point);
    }
    return kept.isEmpty() ? String.valueOf(REPLACEMENT) : kept.toString();
  }

  public static void check(String what, String name) {
    if (!isStorable(name)) {
      throw new IllegalArgumentException(
          what
              + " must have 1 to "
              + LONGEST_NAME
              + " characters, none of them NUL or half a surrogate pair");
    }
  }
}
