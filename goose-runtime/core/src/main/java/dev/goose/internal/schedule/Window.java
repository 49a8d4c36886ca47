package dev.goose.internal.schedule;

import java.util.ArrayList;
import java.util.List;

/**
 * The cells of a fan-out that are planned together. All but the last of its windows have one width,
 * a power of two, so that each holds a whole subtree of any fold.
 *
 * <p>In a fold, the branch in a cell joins the subtree that starts there to the one on its left.
 *
 * @param cells how many the whole fan-out has
 */
public record Window(int from, int to, int cells) {
  /** The branch that joins what this window has folded so far to that of an earlier window. */
  record Join(int cell, int earlierCell) {}

  /** Returns how many cells it has. */
  public int width() {
    return to - from;
  }

  boolean isLast() {
    return to == cells;
  }

  /**
   * Returns the branches above its own subtree that it is the last to contribute to, lowest first.
   */
  List<Join> joins() {
    List<Join> joins = new ArrayList<>();
    for (int start = from; start > 0; start -= Integer.lowestOneBit(start)) {
      int half = Integer.lowestOneBit(start);
      if (!isLast() && start + half != to) {
        break;
      }
      joins.add(new Join(start, start - half / 2));
    }
    return joins;
  }

  /**
   * Returns the cell of its highest branch, which a later window reads; or -1 if it is the last.
   */
  int carried() {
    return isLast() ? -1 : to - Integer.lowestOneBit(to) / 2;
  }

  // Written out, as linking the first method that a record derives adds 20 ms to a JVM's start.
  @Override
  public int hashCode() {
    return from;
  }
}
