package dev.goose.internal.schedule;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Space;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.Handle;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts each grid to work when its keys arrive. Until then nobody knows how many readers it brings,
 * so it has one hold on everything that it will read, given up once the real readers have theirs.
 */
final class GridActivator {
  /** The rounds of a loop that are planned together may take as long as so many batches. */
  private static final int BATCHES_IN_ROUNDS = 10;

  private final CulledProgram culled;
  private final List<@Nullable Object> constants;
  private final Slots slots;
  private final PassStatus status;
  private final long batchNanos;
  private final BiConsumer<StageTemplate, Grid> starter;

  GridActivator(
      CulledProgram culled,
      List<@Nullable Object> constants,
      Slots slots,
      PassStatus status,
      long batchNanos,
      BiConsumer<StageTemplate, Grid> starter) {
    this.batchNanos = batchNanos;
    this.culled = culled;
    this.constants = constants;
    this.slots = slots;
    this.status = status;
    this.starter = starter;
  }

  void activate(Grid grid) {
    activate(grid, () -> retire(grid));
  }

  /** Puts a grid to work, given what to do once it has no more. */
  void activate(Grid grid, Runnable onIdle) {
    CulledProgram.Work work = culled.in(grid.space);
    grid.open(this, onIdle);
    // One user is whoever waited for its keys, which for the root is the pass, and never leaves.
    grid.enter(1 + grid.extent.cells() * work.children().size());
    work.supplied().forEach(step -> supply(step, grid));
    if (grid.extent.cells() > 0) {
      work.templates().forEach(template -> starter.accept(template, grid));
    }
    if (!grid.space.isLoop()) {
      work.gathers().forEach(step -> GatherReader.start(step, grid, slots, status));
    }
    if (!grid.space.isRoot()) {
      holdForProducts(grid);
    }
    for (Space inner : work.children()) {
      for (int cell = 0; cell < grid.extent.cells(); cell++) {
        new Expansion(grid, cell, inner).start();
      }
    }
  }

  private void supply(Step step, Grid grid) {
    if (step.operation() instanceof Operation.StartOfRounds) {
      return; // Its loop has done so.
    }
    Port port = step.writes().get(0);
    for (int cell = 0; cell < grid.extent.cells(); cell++) {
      Object value =
          step.operation() instanceof Operation.Constant constant
              ? constants.get(constant.position())
              : grid.keys(grid.space.axes().get(0)).get(cell);
      grid.handles[grid.slot(port, cell)] = Handle.of(value);
    }
  }

  /** Holds what the cross products over this grid's axes will read from it. */
  private void holdForProducts(Grid grid) {
    for (Space product : culled.in(grid.space.parent()).children()) {
      grid.enter(culled.in(product).factors().contains(grid.space) ? 1 : 0);
      for (Port port : culled.in(product).imports()) {
        for (int cell = 0; port.space().equals(grid.space) && cell < grid.extent.cells(); cell++) {
          slots.hold(grid, grid.slot(port, cell));
        }
      }
    }
  }

  /** Returns a cell's child at work, and before it the factors that it reads if it is a product. */
  private Grid open(Grid parent, int cell, Space space) {
    Grid grid = parent.expand(cell, space);
    if (grid.pass != this) {
      culled.in(space).factors().forEach(factor -> open(parent, cell, factor));
      activate(grid);
    }
    return grid;
  }

  /** Forgets a grid that nothing will use again, and with it its keys, which may be large. */
  private void retire(Grid grid) {
    Grid parent = grid.parent();
    if (!culled.retainsAnyOf(grid.space)) {
      grid.clear();
      parent.setChild(grid.parentCell(), grid.space, null);
    }
    for (Space factor : culled.in(grid.space).factors()) {
      parent.expand(grid.parentCell(), factor).leave();
    }
    parent.leave();
  }

  /** Waits for the keys of one cell's child. */
  private final class Expansion extends SlotReader {
    private final Grid parent;
    private final int cell;
    private final Space space;

    Expansion(Grid parent, int cell, Space space) {
      this.parent = parent;
      this.cell = cell;
      this.space = space;
    }

    void start() {
      for (Axis axis : space.axes()) {
        slots.await(parent, parent.slot(axis.keys(), cell), this);
      }
      for (Port port : culled.in(space).imports()) {
        if (!port.space().isLevelWith(space)) {
          Grid holder = parent.holderOf(port.space());
          int slot = holder.slot(port, parent.cellIn(port.space(), cell));
          slots.hold(holder, slot);
          if (space.isLoop() && culled.in(space).gathers().get(0).conditions().contains(port)) {
            slots.waitFor(holder, slot, this);
          }
        }
      }
      slots.countDown(this);
    }

    @Override
    void ready() {
      if (space.isLoop()) {
        Grid first = parent.expand(cell, space);
        Runnable onFinished =
            () -> {
              releaseImports();
              retire(first);
            };
        new LoopExecution(
                culled.in(space),
                first,
                GridActivator.this,
                slots,
                status,
                BATCHES_IN_ROUNDS * batchNanos,
                onFinished)
            .start();
      } else {
        Grid grid = open(parent, cell, space);
        releaseImports();
        grid.leave();
      }
    }

    private void releaseImports() {
      for (Axis axis : space.axes()) {
        slots.release(parent, parent.slot(axis.keys(), cell));
      }
      for (Port port : culled.in(space).imports()) {
        if (port.space().isLevelWith(space)) {
          Grid factor = parent.expand(cell, port.space());
          for (int own = 0; own < factor.extent.cells(); own++) {
            slots.release(factor, factor.slot(port, own));
          }
        } else {
          Grid holder = parent.holderOf(port.space());
          slots.release(holder, holder.slot(port, parent.cellIn(port.space(), cell)));
        }
      }
    }
  }
}
