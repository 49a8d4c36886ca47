package dev.goose.history;

import org.jspecify.annotations.Nullable;

/**
 * An execution as a store holds it.
 *
 * @param id what makes a row that is sent twice count once
 * @param run what the rows of one run share, or null if the row stands alone
 * @param ranAt when it ran, in milliseconds since 1970
 */
public record RawRow(String id, @Nullable String run, long ranAt, Execution execution) {
  /** The most characters in an id or in the name of a run or a task. */
  public static final int LONGEST_NAME = 500;

  /** Refuses names that a database could not index. */
  public RawRow {
    check("the id", id);
    check("the task's name", execution.call().task());
    if (run != null) {
      check("the run's name", run);
    }
  }

  static boolean isStorable(String name) {
    // Databases count code points, and a row that they accept must be readable.
    boolean fits =
        name.length() <= LONGEST_NAME || name.codePointCount(0, name.length()) <= LONGEST_NAME;
    return fits && !name.isEmpty() && name.indexOf('\0') < 0;
  }

  static void check(String what, String name) {
    if (!isStorable(name)) {
      throw new IllegalArgumentException(
          what + " must have 1 to " + LONGEST_NAME + " characters, none of them NUL");
    }
  }
}
