package dev.goose.internal.stage;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Space;
import dev.goose.internal.program.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A space with a width for each axis. Its cells are numbered with the last axis varying fastest.
 */
public final class Extent {
  /** The most values that one fan-out may have, over all its tasks. */
  private static final int MOST_VALUES = 100_000_000;

  /** A slot takes 12 bytes before it has a value, and a gather of it takes more. */
  private static final int HEAP_BYTES_FOR_A_VALUE = 24;

  private final Space space;
  private final int[] widths;
  private final int[] strides;
  private final int cells;

  private Extent(Space space, int[] widths) {
    this.space = space;
    this.widths = widths;
    double product = 1;
    for (int width : widths) {
      product *= width;
    }
    long most = Math.min(MOST_VALUES, Runtime.getRuntime().maxMemory() / HEAP_BYTES_FOR_A_VALUE);
    if (product * space.ports().size() > most) {
      throw new IllegalArgumentException(
          "The fan-out over %s has %s keys, which is past the limit of %,d values over all its tasks. Give each key more of the work%s."
              .formatted(
                  space.axes().stream().map(Axis::name).toList(),
                  Arrays.toString(widths),
                  most,
                  most < MOST_VALUES ? ", or raise -Xmx" : ""));
    }
    cells = (int) product;
    strides = new int[widths.length];
    for (int axis = widths.length - 1, stride = 1; axis >= 0; stride *= widths[axis--]) {
      strides[axis] = stride;
    }
  }

  /** Returns a space's extent, given the width of the axis at each position. */
  public static Extent of(Space space, IntUnaryOperator widthOfAxis) {
    int[] widths = new int[space.axes().size()];
    Arrays.setAll(widths, widthOfAxis);
    return new Extent(space, widths);
  }

  Space space() {
    return space;
  }

  /** Returns how many combinations of keys there are. */
  public int cells() {
    return cells;
  }

  /** Returns the position of a cell's key on one of the space's axes. */
  int coordinate(int cell, int axis) {
    return cell / strides[axis] % widths[axis];
  }

  /** Returns the cell whose keys have some positions, by axis; or -1 if any of those is. */
  public int cellAt(IntUnaryOperator positionOnAxis) {
    int cell = 0;
    for (int axis = 0; axis < widths.length; axis++) {
      int position = positionOnAxis.applyAsInt(axis);
      if (position < 0) {
        return -1;
      }
      cell += position * strides[axis];
    }
    return cell;
  }

  /** Returns how many cells a space over some of these axes has. */
  int cellsOf(Space onto) {
    return cells == 0 ? 0 : project(cells - 1, onto) + 1;
  }

  /** Returns the cell that has the same keys in a space over some of these axes. */
  int project(int cell, Space onto) {
    if (onto.equals(space)) {
      return cell;
    }
    int projected = 0;
    for (Axis shared : onto.axes()) {
      int axis = space.axes().indexOf(shared);
      projected = projected * widths[axis] + coordinate(cell, axis);
    }
    return projected;
  }

  /** Returns a cell's position when the axes are nested in another order. */
  public int positionOf(int cell, List<Axis> order) {
    int position = 0;
    for (Axis next : order) {
      int axis = space.axes().indexOf(next);
      position = position * widths[axis] + coordinate(cell, axis);
    }
    return position;
  }

  /** Returns how many combinations of keys some of the axes have. */
  public int cellsAlong(List<Axis> axes) {
    int product = 1;
    for (Axis axis : axes) {
      product *= widths[space.axes().indexOf(axis)];
    }
    return product;
  }

  /** Returns the cell that has the key before a cell's on an axis, or -1 if that is the first. */
  public int before(int cell, Axis axis) {
    int own = space.axes().indexOf(axis);
    return coordinate(cell, own) == 0 ? -1 : cell - strides[own];
  }

  /** Returns the cell that has the key after a cell's on an axis, or -1 if that is the last. */
  int after(int cell, Axis axis) {
    int own = space.axes().indexOf(axis);
    return coordinate(cell, own) == widths[own] - 1 ? -1 : cell + strides[own];
  }

  /** Returns the cells that a step gathers into one of its own, by their position in the gather. */
  public IntUnaryOperator gatheredBy(Step step, int cell) {
    if (!step.space().isLevelWith(space)) {
      return inOrder(step.along());
    }
    List<Axis> order = new ArrayList<>(step.space().axes());
    order.addAll(step.along());
    IntUnaryOperator cellAt = inOrder(order);
    int first = cell * cellsAlong(step.along());
    return position -> cellAt.applyAsInt(first + position);
  }

  /** Returns the cell at each position, when the axes are nested in another order. */
  public IntUnaryOperator inOrder(List<Axis> order) {
    if (order.equals(space.axes())) {
      return position -> position;
    }
    int[] axes = order.stream().mapToInt(space.axes()::indexOf).toArray();
    return position -> {
      int cell = 0;
      int rest = position;
      for (int i = axes.length - 1; i >= 0; i--) {
        cell += rest % widths[axes[i]] * strides[axes[i]];
        rest /= widths[axes[i]];
      }
      return cell;
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Extent that
        && space.equals(that.space)
        && Arrays.equals(widths, that.widths);
  }

  @Override
  public int hashCode() {
    return 31 * space.index() + Arrays.hashCode(widths);
  }
}
