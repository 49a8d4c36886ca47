package dev.goose.internal.schedule;

import dev.goose.annotations.Outcome;
import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings a port's values out of a grid, into one cell of its parent or of one of its factors. */
final class GatherReader extends SlotReader {
  private final Step step;
  private final Port source;
  private final Grid grid;
  private final Grid target;
  private final int cell;
  private final Slots slots;
  private final PassStatus status;
  private final IntUnaryOperator cellAt;

  /** How many cells it reads. */
  private final int width;

  private boolean written;

  private GatherReader(
      Step step, Grid grid, Grid target, int cell, Slots slots, PassStatus status) {
    this.step = step;
    this.grid = grid;
    this.target = target;
    this.cell = cell;
    this.slots = slots;
    this.status = status;
    source = step.reads().get(0);
    cellAt = grid.extent.gatheredBy(step, cell);
    int cells = grid.extent.cellsAlong(step.along());
    width = step.operation() instanceof Operation.Folded ? Math.min(1, cells) : cells;
  }

  /** Starts a reader for each cell that a step gathers a grid into. */
  static void start(Step step, Grid grid, Slots slots, PassStatus status) {
    if (!step.space().isLevelWith(grid.space)) {
      new GatherReader(step, grid, grid.parent(), grid.parentCell(), slots, status).start();
      return;
    }
    Grid factor = grid.holderOf(step.space());
    for (int cell = 0; cell < factor.extent.cells(); cell++) {
      new GatherReader(step, grid, factor, cell, slots, status).start();
    }
  }

  private void start() {
    grid.enter(1);
    for (int position = 0; position < width; position++) {
      int slot = grid.slot(source, cellAt.applyAsInt(position));
      if (step.operation() instanceof Operation.Any) {
        AnyCell reader = new AnyCell(slot);
        slots.await(grid, slot, reader);
        slots.countDown(reader);
      } else {
        slots.await(grid, slot, this);
      }
    }
    for (Port condition : step.conditions()) {
      Grid holder = target.holderOf(condition.space());
      slots.await(holder, holder.slot(condition, target.cellIn(condition.space(), cell)), this);
    }
    slots.countDown(this);
  }

  @Override
  void ready() {
    if (step.operation() instanceof Operation.Any) {
      write(false);
    } else {
      Object[] handles = new Object[width];
      Arrays.setAll(handles, position -> slots.take(grid, source, cellAt.applyAsInt(position)));
      Handle.Absent unmet = unmet();
      Handle.Absent absent = unmet != null ? unmet : absence(handles);
      if (absent != null) {
        Stream.of(handles).forEach(Handle::release);
        write(unmet != null ? status.passOnUnmet(step, unmet) : status.passOn(step, absent));
      } else if (step.operation() instanceof Operation.Gather gather) {
        write(
            Gathered.of(
                step.along().stream().map(grid::keys).toList(), handles, gather.outcomes()));
      } else {
        write(width > 0 ? handles[0] : nothingToFold());
      }
    }
    grid.leave();
  }

  /** Takes the conditions, and returns what to write if one does not hold. */
  private Handle.@Nullable Absent unmet() {
    List<Object> conditions =
        step.conditions().stream()
            .map(
                port ->
                    slots.take(
                        target.holderOf(port.space()), port, target.cellIn(port.space(), cell)))
            .toList();
    return Conditions.absenceOf(step, null, conditions::get);
  }

  /** Returns why some cells give no value, if they give none. */
  private Handle.@Nullable Absent absence(Object[] handles) {
    Handle.Absent found = grid.absence;
    for (Object handle : handles) {
      boolean taken =
          handle instanceof Handle.Skipped
              || (handle instanceof Handle.Failed failed
                  && failed.isOfKeys()
                  && step.absorbsFailureOf(0));
      if (handle instanceof Handle.Absent absent && !taken) {
        found = found == null ? absent : found.orElse(absent);
      }
    }
    return found;
  }

  private Object nothingToFold() {
    List<String> axes = step.along().stream().map(Axis::name).toList();
    var cause = new NoSuchElementException("There are no keys in " + axes + " to reduce");
    return status.fail(step, new Outcome.Failure<>(step.name(), target.keysOf(step, cell), cause));
  }

  private void write(Object handle) {
    if (!written) {
      written = true;
      Port port = step.writes().get(0);
      slots.write(target, port.index(), target.slot(port, cell), handle, 0);
    }
  }

  /** Reads a condition in one cell, so that what the first true one needs waits for no other. */
  private final class AnyCell extends SlotReader {
    private final int slot;

    AnyCell(int slot) {
      this.slot = slot;
      GatherReader.this.missing++;
    }

    @Override
    void ready() {
      if (Boolean.TRUE.equals(slots.take(grid, source.index(), slot))) {
        write(true);
      }
      slots.countDown(GatherReader.this);
    }
  }
}
