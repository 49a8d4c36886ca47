package dev.goose.internal.tables.query;

/**
 * How much of a plan there is, to refuse one that would overflow a stack or take for ever to write.
 *
 * @param depth how deep its SQL nests, to which filters and choices of columns add nothing
 * @param size its operations, counting one each time that it is read
 */
public record PlanSize(int depth, int size) {
  public static final PlanSize OF_SCAN = new PlanSize(1, 1);
  private static final int MOST_DEPTH = 100;
  private static final int MOST_SIZE = 50_000;

  public PlanSize {
    if (depth > MOST_DEPTH || size > MOST_SIZE) {
      throw new IllegalArgumentException(
          "A table may take %,d operations, and have %d on top of each other besides filters and selects. Write a part of it to a file, and read that."
              .formatted(MOST_SIZE, MOST_DEPTH));
    }
  }

  /** Returns whether it is time to store the rows, and go on from those. */
  public boolean isLarge() {
    return depth > MOST_DEPTH / 3 || size > MOST_SIZE / 3;
  }

  /** Returns the size of an operation whose inputs have this size. */
  public PlanSize under(Plan plan) {
    boolean flat =
        plan instanceof Plan.Filter
            || (plan instanceof Plan.Project project && project.onlyCopies())
            || (plan instanceof Plan.Shared shared && !shared.share().mayKeep());
    return new PlanSize(flat ? depth : depth + 1, size + 1);
  }

  /** Returns the size of this and another input together. */
  public PlanSize beside(PlanSize other) {
    return new PlanSize(Math.max(depth, other.depth), size + other.size);
  }
}
