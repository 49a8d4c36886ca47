package dev.goose.internal.store;

import dev.goose.internal.memory.Heap;
import dev.goose.internal.program.Keys;
import dev.goose.internal.value.LoadedOnDemand;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the cells of a gather that is too large for the heap, as they are read. The first and the
 * latest few stay pinned, since the reader probably still has them.
 *
 * <p>A reader may keep a cell after it has been spilled, and a change to it would then be lost. So
 * each cell is checked for changes as it is spilled, and the latest when a reader ends.
 * Thread-safe.
 */
final class CellLoader {
  private static final int LATEST_PINNED = 2;

  private final ResidentValues owner;
  private final Deque<HeapValue> latest = new ArrayDeque<>();
  private final AtomicBoolean delivered = new AtomicBoolean();

  /** The cells set it. They must not refer to this, which is freed once it cannot be reached. */
  private final AtomicBoolean changed = new AtomicBoolean();

  private @Nullable HeapValue first;
  private boolean pinning = true;
  private volatile @Nullable HeapValue unchecked;

  CellLoader(ResidentValues owner) {
    this.owner = owner;
  }

  /** What a reader sees of some cells. */
  final class Cells extends LoadedOnDemand {
    private final Object[] cells;
    private final boolean outcomes;

    private Cells(Object[] cells, boolean outcomes) {
      this.cells = cells;
      this.outcomes = outcomes;
    }

    @Override
    public @Nullable Object get(int index) {
      Object cell = cells[index];
      Object value =
          cell instanceof HeapValue large ? load(large) : Gathered.cellValue(cell, outcomes);
      return Gathered.entry(cell, value, outcomes);
    }

    @Override
    public int size() {
      return cells.length;
    }

    @Override
    public boolean canLoadAll() {
      return Heap.canEverHold(
          Arrays.stream(cells)
              .mapToLong(cell -> cell instanceof HeapValue large ? large.knownBytes : 0)
              .sum());
    }

    boolean hasOutcomes() {
      return outcomes;
    }

    /** Returns the plain values of the cells that did not fail, given the keys of all. */
    KeyedMap successes(Keys keys) {
      Object[] succeeded =
          Stream.of(cells).filter(cell -> !(cell instanceof Handle.Failed)).toArray();
      return new KeyedMap(
          keys.where(i -> !(cells[i] instanceof Handle.Failed)), new Cells(succeeded, false));
    }
  }

  Cells listOf(Object[] cells, boolean outcomes) {
    return new Cells(cells, outcomes);
  }

  /**
   * Lets the caller of the run read the cells after it has ended. If they do not fit on the heap
   * even now, their files stay for as long as any list of them can be reached.
   */
  void deliver(List<HeapValue> cells, long bytes) {
    if (delivered.getAndSet(true)) {
      return;
    } else if (Heap.JVM.canHold(bytes, true)) {
      cells.forEach(owner::keepResident);
      cells.forEach(HeapValue::load);
    } else {
      Cleanup.whenUnreachable(this, owner.keepAfterRun(List.copyOf(cells)));
    }
  }

  /** Returns whether a reader is found to have changed a cell. */
  boolean findChange() {
    HeapValue cell = unchecked;
    unchecked = null;
    if (cell != null) {
      cell.checkUnchanged();
    }
    return changed.get();
  }

  /** Ends the pins, once the gather's last reader is done. */
  synchronized void unpinAll() {
    pinning = false;
    latest.forEach(cell -> cell.unpin(true, true));
    latest.clear();
    if (first != null) {
      first.unpin(true, true);
    }
  }

  private Object load(HeapValue cell) {
    cell.pin();
    try {
      unchecked = cell;
      return cell.readAndWatch(changed);
    } finally {
      HeapValue earlier = pinInstead(cell);
      if (earlier != null) {
        earlier.unpin(true, true);
        owner.spillIfClosed();
      }
    }
  }

  /** Takes over a cell's pin, and returns a cell whose pin is to end. */
  private synchronized @Nullable HeapValue pinInstead(HeapValue cell) {
    if (!pinning) {
      return cell;
    } else if (first == null) {
      first = cell;
      return null;
    }
    latest.add(cell);
    return latest.size() > LATEST_PINNED ? latest.remove() : null;
  }
}
