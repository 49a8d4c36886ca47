package dev.goose.schedule;

import dev.goose.program.Agenda;
import dev.goose.program.Port;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;

/** Readiness and liveness: who waits for each slot, and when its value is dead. */
final class Slots {
  private final Agenda agenda;
  private final Queue<Reader> ready = new ArrayDeque<>();

  Slots(Agenda agenda) {
    this.agenda = agenda;
  }

  /** Keeps a slot's value, written or not, until a matching {@link #release}. */
  void hold(Grid grid, int slot) {
    grid.readers[slot]++;
  }

  /** Holds a slot for a reader, and makes the reader wait until it is written. */
  void await(Grid grid, int slot, Reader reader) {
    hold(grid, slot);
    if (grid.handles[slot] == null) {
      reader.missing++;
      grid.waiters[slot] = new Grid.Waiter(reader, grid.waiters[slot]);
    }
  }

  /** Tells a reader of one thing less to wait for. It ends its calls of {@link #await} so. */
  void countDown(Reader reader) {
    if (--reader.missing == 0) {
      ready.add(reader);
    }
  }

  /** Fills a slot, taking over the caller's hold on the handle. */
  void write(Grid grid, Port port, int cell, Object handle) {
    int slot = grid.slot(port, cell);
    grid.handles[slot] = handle;
    for (Grid.Waiter waiter = grid.waiters[slot]; waiter != null; waiter = waiter.next()) {
      countDown(waiter.reader());
    }
    grid.waiters[slot] = null;
    clearIfDead(grid, port, slot);
  }

  /** Ends a hold on a written slot, and returns its handle for the caller to hold instead. */
  Object take(Grid grid, Port port, int cell) {
    Object handle = Objects.requireNonNull(grid.handles[grid.slot(port, cell)]);
    Handle.retain(handle);
    release(grid, port, cell);
    return handle;
  }

  void release(Grid grid, Port port, int cell) {
    int slot = grid.slot(port, cell);
    grid.readers[slot]--;
    clearIfDead(grid, port, slot);
  }

  /** Lets every reader go ahead that can, and those that they in turn make ready. */
  void drain() {
    for (Reader reader = ready.poll(); reader != null; reader = ready.poll()) {
      reader.ready();
    }
  }

  private void clearIfDead(Grid grid, Port port, int slot) {
    if (grid.readers[slot] == 0 && !agenda.retains(port)) {
      grid.clear(slot);
    }
  }
}
