package dev.goose.internal.store;

import dev.goose.internal.codec.CodecException;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.report.StorageReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The values of one store that count against the heap, and the choice of which to spill: those
 * whose next use is furthest off. Among equals the newest goes, since keys are read in the order in
 * which they were made, and since the garbage collector frees young objects most cheaply.
 *
 * <p>Values are sorted only once something must be spilled, and again only after they have been
 * used. Thread-safe. A value's own monitor is taken before this one's, never after.
 */
final class ResidentValues implements Heap.Spiller {
  /** What stays on the heap of a value that has been spilled: its handle, and the way back. */
  private static final int HANDLE_BYTES = 450;

  final Identities identities = new Identities();
  final SpillWriter writer;

  /** The gathers that keep all their cells on the heap. */
  final Set<Gathered> pinnedGathers = ConcurrentHashMap.newKeySet();

  private final ScratchSpace scratch;
  private final ValueLog log;
  private final Random draws = new Random(0);

  // Each live value is in one of these lists.
  private final ValueList unsorted = new ValueList();
  private final NavigableMap<Long, ValueList> byNextUse = new TreeMap<>();
  private final ValueList inUse = new ValueList();
  private final ValueList beingSpilled = new ValueList();
  private final ValueList spilled = new ValueList();

  /** Those that only a file could take, when there was no room for one. */
  private final ValueList needingDisk = new ValueList();

  /** Those that stay pinned, as they cannot be encoded or are the caller's. */
  private final Set<HeapValue> unspillable = new HashSet<>();

  /** Those that the caller can still read after the run has closed, and through how many maps. */
  private final Map<HeapValue, Integer> keptAfterRun = new HashMap<>();

  private volatile long residentBytes;
  private volatile String obstacle = "";
  private long largestRefused;
  private boolean registered;
  private boolean closed;

  ResidentValues(ScratchSpace scratch) {
    this.scratch = scratch;
    writer = new SpillWriter(scratch);
    log = new ValueLog(scratch.worker(), scratch::now);
  }

  /** Starts to count a new value. */
  synchronized void add(HeapValue value, Supplier<List<Object>> keys) {
    if (closed) {
      return;
    } else if (!registered) {
      registered = true;
      Heap.JVM.register(this);
    }
    unsorted.moveHere(value);
    value.row = log.created(value.kind.name, keys, value.bytes);
    count(value.bytes);
    Heap.JVM.addResident(HANDLE_BYTES);
  }

  @Override
  public long residentBytes() {
    return residentBytes;
  }

  @Override
  public boolean spill(long bytes, boolean critical) {
    List<HeapValue> chosen = new ArrayList<>();
    int done = 0;
    try {
      choose(bytes, critical, chosen);
      if (chosen.isEmpty() && critical && !pinnedGathers.isEmpty()) {
        pinnedGathers.forEach(Gathered::unpinIfIdle);
        choose(bytes, critical, chosen);
      }
      for (; done < chosen.size() && !Thread.currentThread().isInterrupted(); done++) {
        HeapValue value = chosen.get(done);
        boolean lacksDisk = false;
        try {
          lacksDisk = !writer.spill(value, critical);
        } catch (CodecException e) {
          obstacle =
              "Values of '%s' cannot be spilled: %s.".formatted(value.kind.name, e.getMessage());
          keepResident(value);
        } catch (SpillException e) {
          if (!isClosed()) {
            throw e;
          }
          keepResident(value); // Its run is over, and the fault is not that of the one that asks.
        }
        endSpill(value, lacksDisk ? needingDisk : unsorted);
      }
    } catch (OutOfMemoryError e) {
      // Choosing and encoding take room too. A call that lacks it will run again alone.
    } finally {
      // Others wait for these spills to end, so this loop must work with the heap full.
      for (int i = done; i < chosen.size(); i++) {
        endSpill(chosen.get(i), unsorted);
      }
    }
    identities.trimIfLarge();
    return done > 0;
  }

  @Override
  public synchronized String obstacle() {
    return log.alive() * HANDLE_BYTES > Heap.SIZE / 4
        ? "There are %,d values, of each of which about %d bytes stay on the heap; fewer and larger ones would fit."
            .formatted(log.alive(), HANDLE_BYTES)
        : obstacle;
  }

  /**
   * Spills all that it can if the run is over, since nothing will spill when the program needs
   * room.
   */
  void spillIfClosed() {
    if (isClosed()) {
      spill(Heap.SIZE, false);
    }
  }

  /** Returns whether values of some size are to be brought onto the heap all at once. */
  boolean holdsWhole(long bytes) {
    return Heap.JVM.canHold(bytes, true) && !isChosenByChance();
  }

  /** Spills all that it can at random moments, which only tests ask for. */
  void spillByChance() {
    if (isChosenByChance()) {
      spill(Heap.SIZE, true);
    }
  }

  /** Notes that a sorted value has been used, and so may now belong elsewhere. */
  synchronized void used(HeapValue value) {
    if (value.sorted && !value.link.isIn(beingSpilled) && value.link.unlink()) {
      unsort(value);
    }
  }

  /**
   * Notes that a value has been spilled, to a place that is new unless it is null.
   *
   * @param bytes its size, as far as that is known now
   */
  synchronized void onSpilled(HeapValue value, @Nullable Backing fresh, long bytes) {
    log.spilled(bytes, fresh instanceof Backing.InFile file ? file.length() : 0);
    value.sorted = false;
    spilled.moveHere(value);
    count(-value.knownBytes);
    value.knownBytes = bytes;
  }

  synchronized void onLoaded(HeapValue value) {
    unsort(value);
    count(value.knownBytes);
  }

  /** Frees a value after its last reader, unless it is to be kept. */
  void free(HeapValue value) {
    if (scratch.options().pruning() && !isKeptAfterRun(value)) {
      remove(value);
    }
  }

  /** Pins a value until it is freed. */
  synchronized void keepResident(HeapValue value) {
    if (value.link.isInAList() && unspillable.add(value)) {
      value.pin();
    }
  }

  /** Keeps some values past the end of the run, and returns what frees them. */
  synchronized Runnable keepAfterRun(List<HeapValue> values) {
    values.forEach(value -> keptAfterRun.merge(value, 1, Integer::sum));
    Runnable deleteSpills = scratch.keepSpillFiles();
    return () -> {
      values.stream().filter(this::endKeeping).forEach(this::remove);
      closeIfDone();
      deleteSpills.run();
    };
  }

  synchronized StorageReport.WorkerHeap usage(double end) {
    return log.usage(end);
  }

  void close() {
    List<HeapValue> all = new ArrayList<>();
    synchronized (this) {
      closed = true;
      if (!registered) {
        return;
      }
      List.of(unsorted, inUse, beingSpilled, spilled, needingDisk)
          .forEach(list -> list.copyTo(all));
      byNextUse.values().forEach(list -> list.copyTo(all));
      all.removeIf(keptAfterRun::containsKey);
    }
    all.forEach(this::remove);
    spillIfClosed();
    closeIfDone();
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private synchronized boolean isKeptAfterRun(HeapValue value) {
    return !keptAfterRun.isEmpty() && keptAfterRun.containsKey(value);
  }

  /** Counts one map less that keeps a value after the run, and returns whether it was the last. */
  private synchronized boolean endKeeping(HeapValue value) {
    return keptAfterRun.computeIfPresent(value, (unused, maps) -> maps > 1 ? maps - 1 : null)
        == null;
  }

  private synchronized void closeIfDone() {
    if (closed && keptAfterRun.isEmpty()) {
      Heap.JVM.unregister(this);
      writer.close();
    }
  }

  private void remove(HeapValue value) {
    value.markFreed();
    synchronized (this) {
      boolean resident = !value.link.isIn(spilled);
      if (value.link.unlink()) {
        count(resident ? -value.knownBytes : 0);
        Heap.JVM.addResident(-HANDLE_BYTES);
        log.freed(value.row);
      }
      if (!unspillable.isEmpty()) {
        unspillable.remove(value);
      }
    }
  }

  private void count(long change) {
    long now = residentBytes + change;
    residentBytes = now;
    Heap.JVM.addResident(change);
    log.setResident(now);
  }

  private void unsort(HeapValue value) {
    value.sorted = false;
    unsorted.moveHere(value);
  }

  /** Starts the spills of about so many bytes, and adds each value to an empty list as it does. */
  private synchronized void choose(long bytes, boolean critical, List<HeapValue> chosen) {
    if (critical || writer.hasRoom(largestRefused)) {
      sort(needingDisk);
    }
    sort(unsorted);
    for (long left = bytes; left > 0 && !byNextUse.isEmpty(); ) {
      HeapValue value = byNextUse.lastEntry().getValue().newest();
      if (value == null) {
        byNextUse.pollLastEntry();
      } else if (value.bytesToPin() == 0) {
        inUse.moveHere(value);
      } else {
        chosen.add(value);
        beingSpilled.moveHere(value);
        Heap.JVM.addSpilling(value.bytes);
        left -= value.knownBytes;
      }
    }
    // They are written in the order in which they will be read.
    Collections.reverse(chosen);
  }

  private void sort(ValueList list) {
    for (HeapValue value = list.oldest(); value != null; value = list.oldest()) {
      value.sorted = true;
      byNextUse.computeIfAbsent(value.nextUse(), unused -> new ValueList()).moveHere(value);
    }
  }

  /** Puts a value in a list, if it is still here. */
  private synchronized void endSpill(HeapValue value, ValueList list) {
    Heap.JVM.addSpilling(-value.bytes);
    if (value.link.isIn(beingSpilled)) {
      value.sorted = list != unsorted;
      largestRefused = Math.max(largestRefused, list == needingDisk ? value.bytes : 0);
      list.moveHere(value);
    }
  }

  private boolean isChosenByChance() {
    double chance = scratch.options().spillChance();
    return chance > 0 && draws.nextDouble() < chance;
  }
}
