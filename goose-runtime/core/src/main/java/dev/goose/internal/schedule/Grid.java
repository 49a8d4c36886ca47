package dev.goose.internal.schedule;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Space;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A space whose keys are known: a cell for each combination of them, and in each cell a slot for
 * each port. Grids form a tree as spaces do, with a child for each cell and each child space.
 */
final class Grid implements JobCursor.KeySource {
  /** A reader that waits for a slot, and the others that do. */
  record Waiter(SlotReader reader, @Nullable Waiter next) {}

  final Space space;
  final Extent extent;

  /** Why there are no keys, if the step that was to give them failed. */
  final Handle.@Nullable Failed failure;

  /** Each slot's handle, from when it is written until its last reader has it. */
  final @Nullable Object[] handles;

  /** How many readers, present or promised, have yet to take each slot. */
  final int[] readers;

  final @Nullable Waiter[] waiters;

  /** The pass that last put this grid to work. */
  @Nullable Object pass;

  private final @Nullable Grid parent;
  private final int parentCell;
  private final List<Keys> keys;
  private final int width;
  private final @Nullable Grid[] children;

  /** The jobs, gathers, children and products that have yet to finish with it in this pass. */
  private int users;

  private Runnable onIdle = () -> {};

  private Grid(
      Space space,
      @Nullable Grid parent,
      int parentCell,
      List<Keys> keys,
      Handle.@Nullable Failed failure) {
    this.space = space;
    this.parent = parent;
    this.parentCell = parentCell;
    this.keys = keys;
    this.failure = failure;
    int[] widths = new int[space.axes().size()];
    for (int axis = 0; axis < keys.size(); axis++) {
      widths[axis] = keys.get(axis).size();
    }
    extent = new Extent(space, widths);
    width = space.ports().size();
    handles = new Object[extent.cells() * width];
    readers = new int[handles.length];
    waiters = new Waiter[handles.length];
    children = new Grid[extent.cells() * space.children().size()];
  }

  static Grid root(Space space) {
    return new Grid(space, null, 0, List.of(), null);
  }

  Grid parent() {
    return Objects.requireNonNull(parent);
  }

  int parentCell() {
    return parentCell;
  }

  int slot(Port port, int cell) {
    return cell * width + port.offset();
  }

  int cellAt(int slot) {
    return slot / width;
  }

  Port portAt(int slot) {
    return space.ports().get(slot % width);
  }

  Keys keys(Axis axis) {
    return keys.get(space.axes().indexOf(axis));
  }

  /** Returns a cell's child, if it has been made. */
  @Nullable Grid child(int cell, Space inner) {
    return children[cell * space.children().size() + inner.rank()];
  }

  /** Returns a cell's child, making it if need be from keys that the cell holds. */
  Grid expand(int cell, Space inner) {
    Grid child = child(cell, inner);
    if (child == null) {
      List<Keys> found = new ArrayList<>();
      Handle.Failed failed = null;
      for (Axis axis : inner.axes()) {
        Object handle = Objects.requireNonNull(handles[slot(axis.keys(), cell)]);
        if (handle instanceof Handle.Failed upstream) {
          failed = upstream;
        } else {
          found.add((Keys) Objects.requireNonNull(Handle.valueOf(handle)));
        }
      }
      child = new Grid(inner, this, cell, failed == null ? found : List.of(), failed);
      children[cell * space.children().size() + inner.rank()] = child;
    }
    return child;
  }

  void dropChild(int cell, Space inner) {
    children[cell * space.children().size() + inner.rank()] = null;
  }

  /** Returns the grid that has a space's slots, for a step here that reads them. */
  Grid holderOf(Space target) {
    Grid level = this;
    while (!level.space.isLevelWith(target)) {
      level = level.parent();
    }
    return level.space.equals(target)
        ? level
        : Objects.requireNonNull(level.parent().child(level.parentCell, target));
  }

  /** Returns the cell of {@link #holderOf} that one of these cells reads. */
  int cellIn(Space target, int cell) {
    Grid level = this;
    int own = cell;
    while (!level.space.isLevelWith(target)) {
      own = level.parentCell;
      level = level.parent();
    }
    return level.extent.project(own, target);
  }

  @Override
  public List<Object> keysOf(Step step, int cell) {
    List<Object> found = new ArrayList<>(step.order().size());
    for (Axis axis : step.order()) {
      Grid level = this;
      int own = cell;
      while (!level.space.axes().contains(axis)) {
        own = level.parentCell;
        level = level.parent();
      }
      int position = level.space.axes().indexOf(axis);
      found.add(level.keys.get(position).get(level.extent.coordinate(own, position)));
    }
    return Collections.unmodifiableList(found);
  }

  /** Starts to count a pass's users, and takes what to do once the last has left. */
  void open(@Nullable Object pass, Runnable onIdle) {
    this.pass = pass;
    this.onIdle = onIdle;
    users = 0;
  }

  void enter(int more) {
    users += more;
  }

  void leave() {
    if (--users == 0) {
      onIdle.run();
    }
  }

  /** Empties every slot, its children's too. */
  void clear() {
    for (int slot = 0; slot < handles.length; slot++) {
      clear(slot);
    }
    for (Grid child : children) {
      if (child != null) {
        child.clear();
      }
    }
  }

  /** Empties a slot. */
  void clear(int slot) {
    Handle.release(handles[slot]);
    handles[slot] = null;
  }
}
