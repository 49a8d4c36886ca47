package dev.goose.internal.stage;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * The cells of a fan-out that are planned together. All but the last of its windows have one width,
 * such that each holds a whole subtree of any fold: a power of two, or some whole trees.
 *
 * <p>In a fold, the branch in a cell joins the subtree that starts there to the one on its left.
 *
 * @param cells how many the whole fan-out has
 */
public record Window(int from, int to, int cells) {
  /** About the most calls that are planned at once, in a heap of a gigabyte or more. */
  public static final int MOST_CALLS = 1 << 17;

  /** Several windows are live at once, and the optimiser makes several plans for each. */
  private static final int HEAP_BYTES_FOR_A_CALL = 8_000;

  /** How many keys of a carried axis are planned at once. */
  private static final int CARRIED_STEPS = 1024;

  /** The branch that joins what this window has folded so far to that of an earlier window. */
  public record Join(int cell, int earlierCell) {}

  /** Returns the most calls whose plans leave most of a heap of some size to the tasks. */
  public static int mostCallsIn(long heapBytes) {
    return (int) Math.min(MOST_CALLS, heapBytes / HEAP_BYTES_FOR_A_CALL);
  }

  /**
   * Returns how many cells to plan at once, which is all of them unless they make too many calls.
   */
  public static int widthFor(StageTemplate template, Extent extent, int mostCalls) {
    int most = Math.max(2, mostCalls / template.steps().size());
    if (template.carriesOverKeys()) {
      // Only a few keys can run at once, so most of the planning can be done while they do.
      Axis outermost = template.space().axes().get(0);
      long inOneStep = extent.cells() / Math.max(1, extent.cellsAlong(List.of(outermost)));
      if (template.carries().stream().allMatch(carry -> carry.along().contains(outermost))) {
        most = (int) Math.min(most, CARRIED_STEPS * Math.max(1, inOneStep));
      }
    }
    if (extent.cells() <= most) {
      return extent.cells();
    }
    List<Axis> axes = template.space().axes();
    List<Step> folds =
        template.steps().stream().filter(step -> step.shape() == Step.Shape.ROOT).toList();
    // A fold in another order of the axes takes its leaves from all over the grid. On a wide cycle
    // along an inner axis, an early window may wait for a late one.
    if (!folds.stream().allMatch(step -> step.ownAxes().equals(axes))
        || !axes.subList(0, 1).containsAll(template.awaitedAlong())) {
      return extent.cells();
    } else if (folds.stream().allMatch(Window::foldsAllAxes)) {
      return Integer.highestOneBit(most);
    }
    int tree = folds.stream().mapToInt(step -> extent.cellsAlong(step.along())).max().orElse(1);
    return Math.max(tree, most / tree * tree);
  }

  /** Returns whether a step of a fold has one tree, rather than one for each key of other axes. */
  public static boolean foldsAllAxes(Step step) {
    return step.along().size() == step.space().axes().size();
  }

  /** Returns the window of some width that starts at a cell. */
  public static Window at(int from, int width, Extent extent) {
    return new Window(from, Math.min(from + width, extent.cells()), extent.cells());
  }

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
  public List<Join> joins() {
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
  int highestBranch() {
    return isLast() ? -1 : to - Integer.lowestOneBit(to) / 2;
  }
}
