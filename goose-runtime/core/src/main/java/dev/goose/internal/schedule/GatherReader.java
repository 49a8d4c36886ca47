package dev.goose.internal.schedule;

import dev.goose.annotations.Outcome;
import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.IntUnaryOperator;

/** Brings a port's values out of a grid, into the cell of its parent that the grid belongs to. */
final class GatherReader extends SlotReader {
  private final Step step;
  private final Port source;
  private final List<Axis> order;
  private final Grid grid;
  private final Slots slots;
  private final PassStatus status;

  GatherReader(Step step, Grid grid, Slots slots, PassStatus status) {
    this.step = step;
    this.source = step.reads().get(0);
    this.order = ((Operation.Collect) step.operation()).axes();
    this.grid = grid;
    this.slots = slots;
    this.status = status;
  }

  void start() {
    grid.enter(1);
    int cells = grid.extent.cells();
    int awaited = step.operation() instanceof Operation.Folded ? Math.min(1, cells) : cells;
    for (int cell = 0; cell < awaited; cell++) {
      slots.await(grid, grid.slot(source, cell), this);
    }
    slots.countDown(this);
  }

  @Override
  void ready() {
    Object handle;
    if (grid.failure != null) {
      handle = grid.failure;
    } else if (step.operation() instanceof Operation.Gather gather) {
      handle = gathered(gather.outcomes());
    } else {
      handle = folded();
    }
    Port target = step.writes().get(0);
    slots.write(
        grid.parent(), target.index(), grid.parent().slot(target, grid.parentCell()), handle, 0);
    grid.leave();
  }

  private Object gathered(boolean outcomes) {

    List<Keys> keys = new ArrayList<>();
    order.forEach(axis -> keys.add(grid.keys(axis)));
    IntUnaryOperator cellAt = grid.extent.inOrder(order);
    Object[] handles = new Object[grid.extent.cells()];
    Object failed = null;
    for (int position = 0; position < handles.length; position++) {
      handles[position] = slots.take(grid, source, cellAt.applyAsInt(position));
      if (failed == null && !outcomes && handles[position] instanceof Handle.Failed) {
        failed = handles[position];
      }
    }
    if (failed == null) {
      return Gathered.of(keys, handles, outcomes);
    }
    for (Object taken : handles) {
      Handle.release(taken);
    }
    return failed;
  }

  private Object folded() {
    if (grid.extent.cells() > 0) {
      return slots.take(grid, source, 0);
    }
    List<String> axes = order.stream().map(Axis::name).toList();
    var cause = new NoSuchElementException("There are no keys in " + axes + " to reduce");
    List<Object> keys = grid.parent().keysOf(step, grid.parentCell());
    return status.fail(step, new Outcome.Failure<>(step.name(), keys, cause));
  }
}
