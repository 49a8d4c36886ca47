package dev.goose.internal.schedule;

import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Port;
import dev.goose.internal.store.Handle;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;

/** Readiness and liveness: who waits for each slot, and when its value is dead. */
final class Slots {
  private final CulledProgram culled;
  private final Queue<SlotReader> ready = new ArrayDeque<>();

  Slots(CulledProgram culled) {
    this.culled = culled;
  }

  /** Keeps a slot's value, written or not, until a matching {@link #release}. */
  void hold(Grid grid, int slot) {
    grid.readers[slot]++;
  }

  /** Holds a slot for a reader, and makes the reader wait until it is written. */
  void await(Grid grid, int slot, SlotReader reader) {
    hold(grid, slot);
    waitFor(grid, slot, reader);
  }

  /** Makes a reader that already has a hold on a slot wait until it is written. */
  void waitFor(Grid grid, int slot, SlotReader reader) {
    if (grid.handles[slot] == null) {
      reader.missing++;
      grid.waiters[slot] = new Grid.Waiter(reader, grid.waiters[slot]);
    }
  }

  /**
   * Tells a reader of one thing less to wait for. A reader starts with a count of one, which this
   * removes after its last {@link #await}.
   */
  void countDown(SlotReader reader) {
    if (--reader.missing == 0) {
      ready.add(reader);
    }
  }

  /** Fills a slot, taking over the caller's hold on the handle, and adds holds for more readers. */
  void write(Grid grid, int port, int slot, Object handle, int readers) {
    grid.handles[slot] = handle;
    grid.readers[slot] += readers;
    if (grid.waiters[slot] != null) {
      for (Grid.Waiter waiter = grid.waiters[slot]; waiter != null; waiter = waiter.next()) {
        countDown(waiter.reader());
      }
      grid.waiters[slot] = null;
    }
    if (isDead(grid, port, slot)) {
      grid.clear(slot);
    }
  }

  /** Ends a hold on a written slot, and returns its handle for the caller to hold instead. */
  Object take(Grid grid, int port, int slot) {
    Object handle = Objects.requireNonNull(grid.handles[slot]);
    grid.readers[slot]--;
    if (isDead(grid, port, slot)) {
      grid.handles[slot] = null;
    } else {
      Handle.retain(handle);
    }
    return handle;
  }

  Object take(Grid grid, Port port, int cell) {
    return take(grid, port.index(), grid.slot(port, cell));
  }

  /** Ends a hold on a slot, written or not. */
  void release(Grid grid, int slot) {
    grid.readers[slot]--;
    if (isDead(grid, grid.portAt(slot).index(), slot)) {
      grid.clear(slot);
    }
  }

  /** Lets every reader go ahead that can, and those that they in turn make ready. */
  void drain() {
    for (SlotReader reader = ready.poll(); reader != null; reader = ready.poll()) {
      reader.ready();
    }
  }

  private boolean isDead(Grid grid, int port, int slot) {
    return grid.readers[slot] == 0 && !culled.retains(port);
  }
}
