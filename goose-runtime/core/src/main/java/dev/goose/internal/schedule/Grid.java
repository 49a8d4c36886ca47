package dev.goose.internal.schedule;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Space;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.CellTree;
import dev.goose.internal.stage.Extent;
import dev.goose.internal.stage.Stage;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A space whose keys are known, with a slot for the value of each port in each cell. */
final class Grid extends CellTree<Grid> implements JobCursor.KeySource, Stage.Values {
  /** A reader that waits for a slot, and the others that do. */
  record Waiter(SlotReader reader, @Nullable Waiter next) {}

  /** Why there are no keys, if the step that was to give them failed or did not run. */
  final Handle.@Nullable Absent absence;

  /** Each slot's handle, from when it is written until its last reader has it. */
  final @Nullable Object[] handles;

  /** How many readers, present or promised, have yet to take each slot. */
  final int[] readers;

  final @Nullable Waiter[] waiters;

  /** The pass that last put this grid to work. */
  @Nullable Object pass;

  private final List<Keys> keys;

  /** The jobs, gathers, children and products that have yet to finish with it in this pass. */
  private int users;

  private Runnable onIdle = () -> {};

  private Grid(
      Space space,
      @Nullable Grid parent,
      int parentCell,
      List<Keys> keys,
      Handle.@Nullable Absent absence) {
    super(
        Extent.of(space, axis -> absence == null ? keys.get(axis).size() : 0), parent, parentCell);
    this.keys = keys;
    this.absence = absence;
    handles = new Object[slots()];
    readers = new int[handles.length];
    waiters = new Waiter[handles.length];
  }

  static Grid root(Space space) {
    return new Grid(space, null, 0, List.of(), null);
  }

  /** Returns the keys of an axis of this space, or of one that encloses it. */
  Keys keys(Axis axis) {
    int own = space.axes().indexOf(axis);
    return own >= 0 ? keys.get(own) : parent().keys(axis);
  }

  /** Returns a cell's child, making it if need be from keys that the cell holds. */
  Grid expand(int cell, Space inner) {
    Grid child = child(cell, inner);
    if (child == null) {
      List<Keys> found = new ArrayList<>();
      Handle.Absent absent = null;
      for (Axis axis : inner.axes()) {
        Object handle = Objects.requireNonNull(handles[slot(axis.keys(), cell)]);
        if (handle instanceof Handle.Absent upstream) {
          absent = absent == null ? upstream : absent.orElse(upstream);
        } else {
          found.add((Keys) Objects.requireNonNull(Handle.valueOf(handle)));
        }
      }
      child = new Grid(inner, this, cell, found, absent);
      setChild(cell, inner, child);
    }
    return child;
  }

  /** Returns a grid that takes the place of this one of a loop, for some further rounds. */
  Grid followedBy(Keys rounds) {
    Grid next = new Grid(space, parent(), parentCell(), List.of(rounds), null);
    parent().setChild(parentCell(), space, next);
    return next;
  }

  @Override
  public @Nullable Object peek(Port port, int cell) {
    Grid holder = holderOf(port.space());
    return holder.handles[holder.slot(port, cellIn(port.space(), cell))];
  }

  @Override
  public List<Object> keysOf(Step step, int cell) {
    List<Object> found = new ArrayList<>(step.order().size());
    for (Axis axis : step.order()) {
      found.add(keys(axis).get(position(axis, cell)));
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
    for (Grid child : children()) {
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
