package dev.goose.tables;

/**
 * How much of a plan there is, to refuse one that would overflow a stack or take for ever to write.
 *
 * @param depth how deep its SQL nests, to which filters and choices of columns add nothing
 * @param size its operations, counting one each time that it is read
 */
record Bulk(int depth, int size) {
  static final Bulk OF_SCAN = new Bulk(1, 1);
  private static final int MOST_DEPTH = 100;
  private static final int MOST_SIZE = 50_000;

  Bulk {
    if (depth > MOST_DEPTH || size > MOST_SIZE) {
      throw new IllegalArgumentException(
          "A table may take %,d operations, and have %d on top of each other besides filters and selects. Write a part of it to a file, and read that."
              .formatted(MOST_SIZE, MOST_DEPTH));
    }
  }

  /** Returns the bulk of an operation whose inputs have this bulk. */
  Bulk under(Plan plan) {
    boolean flat =
        plan instanceof Plan.Filter
            || (plan instanceof Plan.Project project && project.onlyCopies())
            || (plan instanceof Plan.Shared shared && !shared.share().mayKeep());
    return new Bulk(flat ? depth : depth + 1, size + 1);
  }

  /** Returns this bulk with another table's next to it. */
  Bulk beside(Bulk other) {
    return new Bulk(Math.max(depth, other.depth), size + other.size);
  }
}
