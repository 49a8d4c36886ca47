package dev.goose.internal.store;

import dev.goose.annotations.Outcome;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.program.Keys;
import dev.goose.internal.storage.Lease;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The handles of a mapped step, which a reader sees as a map, nested for a cross product, without
 * the keys that were skipped. If their values fit on the heap, the first reader brings them all
 * there. If not, each is loaded as it is read. Thread-safe.
 */
public final class Gathered extends Handle {
  private static final int SIZED_CELLS = 64;

  /** A gather of so few cells pins them only while it is being read. */
  private static final int FEW_CELLS = 64;

  private final List<Keys> axes;
  private final Object[] handles;
  private final boolean outcomes;
  private final @Nullable Lease lease;

  /** The cells whose values can be spilled, with those of gathers among them. */
  private final List<HeapValue> large = new ArrayList<>(0);

  private final boolean hasFiles;
  private final boolean nested;
  private boolean skips;

  private final AtomicInteger readers = new AtomicInteger();

  // Set by the first reader: either that all the cells are pinned, or what loads them.
  private volatile boolean pinned;
  private volatile @Nullable CellLoader loader;

  private volatile boolean shared;
  private volatile @Nullable KeyedMap value;
  private volatile Runnable whenFreed = () -> {};

  private Gathered(List<Keys> axes, Object[] handles, boolean outcomes) {
    this.axes = axes;
    this.handles = handles;
    this.outcomes = outcomes;
    List<Lease> leases = new ArrayList<>();
    for (Object handle : handles) {
      skips |= handle instanceof Skipped;
      Lease own = leaseOf(handle);
      if (own != null) {
        leases.add(own);
      }
      if (handle instanceof HeapValue cell) {
        large.add(cell);
      } else if (handle instanceof Gathered inner) {
        large.addAll(inner.large);
      }
    }
    nested = !large.isEmpty() && Stream.of(handles).anyMatch(Gathered.class::isInstance);
    hasFiles = !leases.isEmpty() && Stream.of(handles).anyMatch(each -> filesOf(each) != null);
    lease =
        leases.isEmpty()
            ? null
            : new Lease(leases) {
              @Override
              protected void free() {
                unpinAll();
                whenFreed.run();
              }

              @Override
              protected void delivered() {
                shared = true;
                readers.incrementAndGet(); // The caller keeps the map.
                CellLoader lazy = loader;
                if (lazy != null) {
                  lazy.deliver(large, largeBytes());
                }
              }
            };
  }

  /** Takes over handles that are in key order, with the last axis varying fastest. */
  public static Gathered of(List<Keys> axes, Object[] handles, boolean outcomes) {
    Gathered gathered = new Gathered(axes, handles, outcomes);
    for (int i = 0; gathered.lease != null && i < handles.length; i++) {
      release(handles[i]);
    }
    return gathered;
  }

  /** Sets what to do when the last holder lets go, which is noticed only if a cell has a lease. */
  public void whenFreed(Runnable action) {
    whenFreed = action;
  }

  /** Returns the keys of each axis, outermost first. */
  public List<Keys> axes() {
    return axes;
  }

  /** Returns the handles, in key order. */
  public List<Object> cells() {
    return Collections.unmodifiableList(Arrays.asList(handles));
  }

  /** Returns whether readers see outcomes rather than values. */
  public boolean hasOutcomes() {
    return outcomes;
  }

  @Override
  protected Object value() {
    shared = true;
    return load();
  }

  /** Makes the map once, as every call of a mapped task may read it. */
  @Override
  Object load() {
    KeyedMap map = value;
    if (map == null) {
      pin();
      try {
        synchronized (handles) {
          map = value == null ? map(0, 0, loader) : value;
          value = map;
        }
      } finally {
        unpin(false, false);
      }
    }
    return map;
  }

  @Override
  @Nullable Lease files() {
    return hasFiles || loader != null ? lease : null;
  }

  @Override
  boolean isManaged() {
    return !large.isEmpty();
  }

  @Override
  long bytesToPin() {
    long bytes = pinned || loader != null ? 0 : largeBytes();
    return Heap.JVM.canHold(bytes, false) ? bytes : 0;
  }

  /** Many cells stay pinned between readers, so that a fan-out's calls need not each pin them. */
  @Override
  void pin() {
    readers.incrementAndGet();
    if (isManaged() && !pinned && loader == null) {
      decideHowToLoad();
    }
  }

  @Override
  void unpin(boolean read, boolean nowShared) {
    if (nowShared && !shared) {
      shared = true;
    }
    if (readers.decrementAndGet() == 0 && pinned && large.size() <= FEW_CELLS) {
      unpinIfIdle();
    }
  }

  /** Lets the cells be spilled if no call is reading them. The next reader loads them again. */
  synchronized void unpinIfIdle() {
    if (pinned && large.get(0).owner.pinnedGathers.contains(this)) {
      // A reader counts itself and then looks at this, so one of the two threads sees the other.
      pinned = false;
      if (readers.get() > 0) {
        pinned = true;
      } else {
        value = null;
        unpinCells();
      }
    }
  }

  /** Returns the name of its port, if it loads its cells as they are read and one has changed. */
  @Nullable String findChange() {
    CellLoader lazy = loader;
    return lazy != null && lazy.findChange() ? large.get(0).kind.name : null;
  }

  @Override
  protected @Nullable Lease lease() {
    return lease;
  }

  /** Asks a sample of the handles, since their values may be on other workers. */
  @Override
  protected double bytes() {
    int sampled = Math.min(handles.length, SIZED_CELLS);
    double bytes = 0;
    for (long i = 0; i < sampled; i++) {
      bytes += bytesOf(handles[(int) (i * handles.length / sampled)]);
    }
    return sampled == 0 ? 0 : bytes * handles.length / sampled;
  }

  private long largeBytes() {
    long bytes = 0;
    for (int i = 0; i < large.size(); i++) {
      bytes += large.get(i).knownBytes;
    }
    return bytes;
  }

  private synchronized void decideHowToLoad() {
    if (pinned || loader != null) {
      return;
    } else if (large.get(0).owner.holdsWhole(largeBytes())) {
      large.forEach(HeapValue::pin);
      large.get(0).owner.pinnedGathers.add(this);
      pinned = true;
    } else {
      loader = new CellLoader(large.get(0).owner);
    }
  }

  private synchronized void unpinAll() {
    CellLoader lazy = loader;
    if (lazy != null) {
      lazy.unpinAll();
    } else if (pinned) {
      unpinCells();
    }
  }

  private void unpinCells() {
    large.get(0).owner.pinnedGathers.remove(this);
    large.forEach(cell -> cell.unpin(true, shared));
  }

  /**
   * Returns the map for one axis, given the position of the outer keys in their product.
   *
   * @param lazy what loads the cells, unless they are pinned. It may be an outer gather's.
   */
  private KeyedMap map(int depth, int outer, @Nullable CellLoader lazy) {
    Keys keys = axes.get(depth);
    int first = outer * keys.size();
    boolean innermost = depth + 1 == axes.size();
    int[] kept =
        IntStream.range(first, first + keys.size())
            .filter(position -> !skips || !isAllSkipped(depth, position))
            .toArray();
    Keys left =
        kept.length == keys.size()
            ? keys
            : keys.where(position -> Arrays.binarySearch(kept, first + position) >= 0);
    if (!innermost) {
      return mapOf(left, i -> map(depth + 1, kept[i], lazy));
    }
    return lazy != null && !nested
        ? new KeyedMap(
            left,
            lazy.listOf(IntStream.of(kept).mapToObj(cell -> handles[cell]).toArray(), outcomes))
        : mapOf(left, i -> entryOf(handles[kept[i]], lazy));
  }

  /**
   * Returns whether every cell was skipped that lies under a position in the product of the outer
   * axes.
   */
  private boolean isAllSkipped(int depth, int position) {
    int cells = axes.stream().skip(depth + 1L).mapToInt(Keys::size).reduce(1, Math::multiplyExact);
    return cells > 0
        && Arrays.stream(handles, position * cells, (position + 1) * cells)
            .allMatch(Skipped.class::isInstance);
  }

  /** Each map has its own values, so that keeping an inner one does not keep them all. */
  private static KeyedMap mapOf(Keys keys, IntFunction<@Nullable Object> valueAt) {
    @Nullable Object[] values = new Object[keys.size()];
    Arrays.setAll(values, valueAt);
    return new KeyedMap(keys, Collections.unmodifiableList(Arrays.asList(values)));
  }

  private @Nullable Object entryOf(Object cell, @Nullable CellLoader lazy) {
    Object value =
        cell instanceof Gathered inner && inner.isManaged()
            ? inner.map(0, 0, lazy)
            : cellValue(cell, outcomes);
    return entry(cell, value, outcomes);
  }

  /** Returns a cell's value, unless it failed and readers see outcomes. */
  static @Nullable Object cellValue(Object handle, boolean outcomes) {
    return outcomes && handle instanceof Failed ? null : peek(handle);
  }

  /** Returns what a reader sees of a cell, given its value. */
  static @Nullable Object entry(Object handle, @Nullable Object value, boolean outcomes) {
    if (!outcomes) {
      return value;
    }
    return handle instanceof Failed failed ? failed.failure() : new Outcome.Success<>(value);
  }
}
