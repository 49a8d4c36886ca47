package dev.goose.internal.schedule;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The values that a run keeps from one pass to the next. */
public final class RetainedValues {
  private final Grid root;
  private BitSet held = new BitSet();

  /** Starts with nothing. */
  public RetainedValues(Program program) {
    root = Grid.root(program.root());
  }

  /** Returns the ports that have a value for every key, by index. Do not change it. */
  public BitSet held() {
    return held;
  }

  /** Returns the handle in a port of the root space that the last pass retained. */
  public Object handle(Port port) {
    return Objects.requireNonNull(root.handles[root.slot(port, 0)]);
  }

  /** Visits the keys and handle of each cell of a port that the last pass retained. */
  public void forEachCell(Port port, BiConsumer<List<Object>, Object> visit) {
    for (Grid grid : grids(port.space())) {
      for (int cell = 0; cell < grid.extent.cells(); cell++) {
        visit.accept(
            grid.keysOf(port.step(), cell),
            Objects.requireNonNull(grid.handles[grid.slot(port, cell)]));
      }
    }
  }

  /** Keeps those of some ports that are complete and frees the rest, however the pass ended. */
  public void keepOnly(BitSet wanted) {
    held = (BitSet) wanted.clone();
    unmarkIncomplete(root);
    clear(root);
  }

  /** Frees the ports in which any handle passes a test, so that they are made again if needed. */
  public void forget(Predicate<Object> stale) {
    BitSet sound = (BitSet) held.clone();
    unmark(root, sound, stale);
    if (!sound.equals(held)) {
      keepOnly(sound);
    }
  }

  private static void unmark(Grid grid, BitSet ports, Predicate<Object> stale) {
    for (int slot = 0; slot < grid.handles.length; slot++) {
      Object handle = grid.handles[slot];
      if (handle != null && stale.test(handle)) {
        ports.clear(grid.portAt(slot).index());
      }
    }
    for (Space inner : grid.space.children()) {
      for (int cell = 0; cell < grid.extent.cells(); cell++) {
        Grid child = grid.child(cell, inner);
        if (child != null) {
          unmark(child, ports, stale);
        }
      }
    }
  }

  Grid root() {
    return root;
  }

  private List<Grid> grids(Space space) {
    if (space.isRoot()) {
      return List.of(root);
    }
    List<Grid> grids = new ArrayList<>();
    for (Grid parent : grids(space.parent())) {
      for (int cell = 0; cell < parent.extent.cells(); cell++) {
        grids.add(Objects.requireNonNull(parent.child(cell, space)));
      }
    }
    return grids;
  }

  private void unmarkIncomplete(Grid grid) {
    for (int slot = 0; slot < grid.handles.length; slot++) {
      if (grid.handles[slot] == null) {
        held.clear(grid.portAt(slot).index());
      }
    }
    for (Space inner : grid.space.children()) {
      boolean whole = hasKeys(inner);
      for (int cell = 0; whole && cell < grid.extent.cells(); cell++) {
        Grid child = grid.child(cell, inner);
        whole = child != null;
        if (child != null) {
          unmarkIncomplete(child);
        }
      }
      if (!whole) {
        unmark(inner);
      }
    }
  }

  private void unmark(Space space) {
    space.ports().forEach(port -> held.clear(port.index()));
    space.children().forEach(this::unmark);
  }

  private void clear(Grid grid) {
    Arrays.fill(grid.readers, 0);
    Arrays.fill(grid.waiters, null);
    grid.open(null, () -> {});
    for (int slot = 0; slot < grid.handles.length; slot++) {
      if (grid.handles[slot] != null && !held.get(grid.portAt(slot).index())) {
        grid.clear(slot);
      }
    }
    for (Space inner : grid.space.children()) {
      if (!hasKeys(inner)) {
        unmark(inner);
      }
      for (int cell = 0; cell < grid.extent.cells(); cell++) {
        Grid child = grid.child(cell, inner);
        if (child != null) {
          clear(child);
          if (!hasKeys(inner)) {
            grid.setChild(cell, inner, null);
          }
        }
      }
    }
  }

  private boolean hasKeys(Space space) {
    for (Axis axis : space.axes()) {
      if (!held.get(axis.keys().index())) {
        return false;
      }
    }
    return true;
  }
}
