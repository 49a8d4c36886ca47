package dev.goose.internal.store;

import java.util.Random;

import java.util.ArrayList;
import dev.goose.internal.codec.CodecException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import dev.goose.internal.memory.Heap;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import dev.goose.internal.storage.ScratchSpace;
import java.util.Set;
import dev.goose.report.StorageReport;
import java.util.function.Supplier;
import java.util.concurrent.ThreadLocalRandom;

/** The values of one store that count against the heap, and the choice of which to spill. Thread-safe. */
final class ResidentValues implements Heap.Spiller {
  private record Candidate(HeapValue value, long nextUse) {}

  final Identities identities = new Identities();
  final SpillWriter writer;

  private final ScratchSpace scratch;
  private final ValueLog log;
  private final Random draws = new Random(0);

  /** Those that could be spilled, oldest first. */
  private final Set<HeapValue> resident = new LinkedHashSet<>();

  /** Those that a thread is spilling. */
  private final Set<HeapValue> withheld = new HashSet<>();

  /** Those that stay pinned, as they cannot be encoded or are the caller's. */
  private final Set<HeapValue> staying = new HashSet<>();
  private final Set<HeapValue> spilled = new HashSet<>();

  /** Those that the caller of the run can still read after it has closed. */
  private final Set<HeapValue> outliving = new HashSet<>();

  private long residentBytes;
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
    value.row = log.created(value.kind.name, keys, value.bytes);
    enter(value);
  }

  @Override
  public synchronized long residentBytes() {
    return residentBytes;
  }

  @Override
  public boolean spill(long bytes, boolean critical) {
    return spill(choose(bytes, critical), critical);
  }

  /** Returns whether values of some size are to be brought onto the heap all at once. */
  boolean holdsWhole(long bytes) {
    return Heap.JVM.canHold(bytes, true) && !isChosenByChance();
  }

  /** Spills all that it can, if chance has it so. */
  void spillByChance() {
    if (isChosenByChance()) {
      spill(Heap.SIZE, true);
    }
  }

  private boolean isChosenByChance() {
    double chance = scratch.options().spillChance();
    return chance > 0 && draws.nextDouble() < chance;
  }

  /** Notes that a value has been spilled, to a place that is new unless it is null. */
  synchronized void left(HeapValue value, @Nullable Backing fresh) {
    log.spilled(value.bytes, fresh instanceof Backing.InFile file ? file.length() : 0);
    leave(value);
    spilled.add(value);
  }

  synchronized void returned(HeapValue value) {
    spilled.remove(value);
    enter(value);
  }

  /** Frees a value after its last reader, unless it is to be kept. */
  void free(HeapValue value) {
    synchronized (this) {
      if (!scratch.options().pruning() || outliving.contains(value)) {
        return;
      }
    }
    remove(value);
  }

  /** Pins a value until it is freed. */
  synchronized void keepResident(HeapValue value) {
    boolean alive = resident.contains(value) || withheld.contains(value) || spilled.contains(value);
    if (alive && staying.add(value)) {
      value.pin();
    }
  }

  /** Keeps some values past the end of the run, and returns what frees them. */
  synchronized Runnable outlive(List<HeapValue> values) {
    outliving.addAll(values);
    Runnable deleteSpills = scratch.keepSpillFiles();
    return () -> {
      values.forEach(this::remove);
      deleteSpills.run();
      unregisterIfDone();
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
      List.of(resident, withheld, spilled).forEach(all::addAll);
      all.removeIf(outliving::contains);
    }
    all.forEach(this::remove);
    unregisterIfDone();
  }

  private synchronized void unregisterIfDone() {
    if (closed && outliving.isEmpty()) {
      Heap.JVM.unregister(this);
    }
  }

  private void remove(HeapValue value) {
    if (value.die()) {
      synchronized (this) {
        outliving.remove(value);
        if (staying.remove(value)) {
          value.unpin(false, false);
        }
        if (spilled.remove(value) || leave(value)) {
          log.freed(value.row);
        }
      }
    }
  }

  private void enter(HeapValue value) {
    resident.add(value);
    count(value.bytes);
  }

  private boolean leave(HeapValue value) {
    boolean counted = resident.remove(value) || withheld.remove(value);
    count(counted ? -value.bytes : 0);
    return counted;
  }

  private void count(long change) {
    residentBytes += change;
    Heap.JVM.addResident(change);
    log.setResident(residentBytes);
  }

  /**
   * Chooses the values whose next use is furthest off. Among equals the newest goes, since keys are
   * read in the order in which they were made.
   */
  private List<HeapValue> choose(long bytes, boolean critical) {
    List<HeapValue> all;
    synchronized (this) {
      all = new ArrayList<>(resident);
    }
    Collections.reverse(all);
    List<Candidate> candidates = new ArrayList<>(all.size());
    for (HeapValue value : all) {
      if (value.bytesToPin() > 0) {
        candidates.add(new Candidate(value, value.nextUse()));
      }
    }
    candidates.sort(Comparator.comparingLong(Candidate::nextUse).reversed());
    boolean canWrite = critical || writer.hasRoom();
    List<HeapValue> chosen = new ArrayList<>();
    long left = bytes;
    for (int i = 0; i < candidates.size() && left > 0; i++) {
      HeapValue value = candidates.get(i).value();
      if (canWrite || value.origin() != null || value.isBacked()) {
        chosen.add(value);
        left -= value.bytes;
      }
    }
    return withhold(chosen);
  }

  private synchronized List<HeapValue> withhold(List<HeapValue> chosen) {
    List<HeapValue> own = chosen.stream().filter(resident::remove).toList();
    withheld.addAll(own);
    own.forEach(value -> Heap.JVM.addSpilling(value.bytes));
    return own;
  }

  /** Spills some withheld values, and returns whether it is worth choosing again. */
  private boolean spill(List<HeapValue> values, boolean critical) {
    boolean progress = false;
    int done = 0;
    try (SpillWriter.Batch batch = writer.newBatch(critical)) {
      for (HeapValue value : values) {
        try {
          progress |= batch.spill(value);
        } catch (CodecException e) {
          keepResident(value);
          progress = true;
        } catch (OutOfMemoryError e) {
          return progress; // Encoding takes room too. A call that lacks it will run again alone.
        }
        done++;
        release(value);
        identities.trimIfLarge();
      }
    } finally {
      values.subList(done, values.size()).forEach(this::release);
    }
    return progress;
  }


  private synchronized void release(HeapValue value) {
    Heap.JVM.addSpilling(-value.bytes);
    if (withheld.remove(value)) {
      resident.add(value);
    }
  }
}
