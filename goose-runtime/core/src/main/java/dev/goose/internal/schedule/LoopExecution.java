package dev.goose.internal.schedule;

import dev.goose.annotations.Outcome;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.Handle;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * One key's run of a loop. Its rounds run a few at a time, in a grid that is dropped before the
 * next is made. While they are brief, each grid has twice as many, so that they can be fused; those
 * after the round that settles are skipped.
 */
final class LoopExecution extends SlotReader {
  private static final int MOST_ROUNDS_IN_A_GRID = 512;

  private final Step loop;
  private final GridActivator activator;
  private final Slots slots;
  private final PassStatus status;
  private final Runnable onFinished;

  /** What the last round of a grid writes: the state, and whether to go on. */
  private final List<Port> end;

  /** The same for the first round to read. */
  private final List<Port> start;

  /** A grid that takes less than this is followed by a larger one. */
  private final long briefNanos;

  private Grid grid;
  private int rounds;
  private long startedAt;

  LoopExecution(
      CulledProgram.Work work,
      Grid first,
      GridActivator activator,
      Slots slots,
      PassStatus status,
      long briefNanos,
      Runnable onFinished) {
    this.activator = activator;
    this.slots = slots;
    this.status = status;
    this.onFinished = onFinished;
    // A round that fans out goes through the scheduler anyway.
    this.briefNanos = work.children().isEmpty() ? briefNanos : 0;
    grid = first;
    loop = work.gathers().get(0);
    end = loop.reads().get(0).step().writes();
    start =
        work.supplied().stream()
            .filter(step -> step.operation() instanceof Operation.StartOfRounds)
            .findFirst()
            .orElseThrow()
            .writes();
  }

  /** Starts the first round, once its state and the loop's conditions have been written. */
  void start() {
    Handle.Absent unmet =
        Conditions.absenceOf(
            loop,
            null,
            i ->
                Objects.requireNonNull(
                    grid.parent().peek(loop.conditions().get(i), grid.parentCell())));
    if (unmet != null) {
      write(status.passOnUnmet(loop, unmet));
    } else if (grid.absence != null) {
      finish(grid.absence);
    } else {
      Object state = Objects.requireNonNull(grid.peek(start.get(0).step().reads().get(0), 0));
      Handle.retain(state);
      run(state);
    }
  }

  /** Goes on from a grid that has no more to do. */
  @Override
  void ready() {
    int width = grid.extent.cells();
    Object state = slots.take(grid, end.get(0), width - 1);
    boolean goesOn = Boolean.TRUE.equals(slots.take(grid, end.get(1), width - 1));
    grid.clear();
    int limit = ((Operation.Loop) loop.operation()).limit();
    if (!goesOn) {
      finish(state);
    } else if (rounds == limit) {
      Handle.release(state);
      var cause =
          new IllegalStateException(
              "The loop has not settled after its limit of " + limit + " rounds");
      finish(
          status.fail(
              loop,
              new Outcome.Failure<>(
                  loop.name(), grid.parent().keysOf(loop, grid.parentCell()), cause)));
    } else {
      boolean brief = System.nanoTime() - startedAt < briefNanos;
      int more =
          Math.min(limit - rounds, brief ? Math.min(2 * width, MOST_ROUNDS_IN_A_GRID) : width);
      List<Integer> keys = IntStream.rangeClosed(rounds + 1, rounds + more).boxed().toList();
      grid = grid.followedBy(Keys.of("rounds", keys, false));
      run(state);
    }
  }

  private void run(Object state) {
    rounds += grid.extent.cells();
    startedAt = System.nanoTime();
    grid.handles[grid.slot(start.get(0), 0)] = state;
    grid.handles[grid.slot(start.get(1), 0)] = true;
    end.forEach(port -> slots.hold(grid, grid.slot(port, grid.extent.cells() - 1)));
    missing = 1;
    activator.activate(grid, () -> slots.countDown(this));
    grid.leave();
  }

  private void finish(Object handle) {
    write(handle instanceof Handle.Absent absent ? status.passOn(loop, absent) : handle);
  }

  private void write(Object handle) {
    Grid parent = grid.parent();
    Port result = loop.writes().get(0);
    slots.write(parent, result.index(), parent.slot(result, grid.parentCell()), handle, 0);
    onFinished.run();
  }
}
