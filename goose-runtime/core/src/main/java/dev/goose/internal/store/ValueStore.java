package dev.goose.internal.store;

import dev.goose.internal.memory.Heap;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.Leases;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.storage.WorkLog;
import dev.goose.report.StorageReport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The owner of one run's values in one JVM. Each value that a task returns, or that arrives from
 * another node, gets its {@link Handle} here, and whatever is left is freed here when the run ends.
 *
 * <p>A tiny value is its own handle and needs no bookkeeping, since the garbage collector frees it
 * once the scheduler has let go. A larger one is a {@link HeapValue}, which is counted and can be
 * spilled. One that holds files or a lazy table gets a counted {@link Lease}. One that another node
 * may ask for is also kept under an id. Thread-safe.
 */
public final class ValueStore implements AutoCloseable {
  /** A value that is kept under an id, and what users call it. */
  public record Entry(Object handle, String name) {}

  private final ScratchSpace scratch;
  private final Map<Long, Entry> byId = new ConcurrentHashMap<>();
  private final Leases leases = new Leases();
  private final Leases outputLeases;
  private final ResidentValues resident;

  /**
   * Opens a store, which closes its scratch space.
   *
   * @param outputLeases where to put what requested outputs hold, if they outlive the run
   */
  public ValueStore(ScratchSpace scratch, @Nullable Leases outputLeases) {
    this.scratch = scratch;
    resident = new ResidentValues(scratch);
    this.outputLeases = outputLeases == null ? leases : outputLeases;
  }

  /** Sets what tries to free some bytes of a full disk, and says whether it has. */
  public void whenDiskIsFull(LongPredicate freeDisk) {
    resident.writer.freeDisk = freeDisk;
  }

  /** Returns where the values' files are. */
  public ScratchSpace scratch() {
    return scratch;
  }

  /**
   * Returns a value's handle, which keeps alive whichever of some files the value holds.
   *
   * @param requested whether the caller of the run is to get it
   */
  public Object handleOf(@Nullable Object value, List<Lease> files, boolean requested) {
    return Handle.of(value, files.isEmpty() ? null : scratch.claim(value, files, requested));
  }

  /** Returns the handle of a lazy value, made to suit those who are still to read it. */
  public Object handleOf(Deferred value, List<Lease> files, Demand demand, WorkLog log) {
    Deferred.Held held = value.hold(demand, scratch.leasesIn(value, files), log);
    return Handle.of(held.value(), held.lease());
  }

  /**
   * Returns whether a value is worth the few microseconds that {@link #manage} takes to size it.
   */
  public boolean mayBeLarge(@Nullable Object value) {
    // The scheduler reads conditions, and must not have to load them.
    return value != null
        && !(value instanceof Deferred)
        && !(value instanceof Boolean)
        && (!Footprint.isTiny(value) || scratch.options().spillChance() > 0);
  }

  /**
   * Returns a handle that counts a value against the heap and can spill it, or the same handle if
   * the value is tiny. It takes over the caller's hold.
   */
  public Object manage(Object handle, ValueKind kind, Provenance provenance) {
    Object value = Handle.peek(handle);
    if (value == null || !mayBeLarge(value)) {
      return handle;
    }
    Footprint footprint = new Footprint(value, kind);
    if (footprint.bytes < Footprint.LEAST_BYTES && scratch.options().spillChance() == 0) {
      return handle;
    }
    var large =
        new HeapValue(
            resident,
            value,
            footprint,
            kind,
            Handle.leaseOf(handle),
            provenance.origin(footprint.bytes),
            provenance.mayShare(value));
    resident.add(large, provenance::keys);
    return large;
  }

  /** Spills what must go, now that values of some size have been added. */
  public void makeRoomAfter(long bytes) {
    Heap.JVM.makeRoomAfter(bytes);
    resident.spillByChance();
  }

  /** Returns the handle of a value that has come from another node, and makes room for it. */
  public Object adopt(Object handle, ValueKind kind) {
    Object managed = manage(handle, kind, Provenance.COPY);
    if (managed instanceof HeapValue large) {
      makeRoomAfter(large.bytes);
    }
    return managed;
  }

  /** Returns what files and values have occupied. Those that are left last until some time. */
  public StorageReport usage(double end) {
    StorageReport.WorkerHeap heap = resident.usage(end);
    return new StorageReport(
        scratch.files(end),
        heap.values().isEmpty() ? List.of() : List.of(heap),
        end,
        scratch.passedBudget());
  }

  /** Returns an output for the caller of the run, who now owns its files. It ends a hold. */
  public @Nullable Object deliver(Object handle) {
    if (handle instanceof HeapValue large) {
      resident.keepResident(large);
    }
    Object value = Handle.valueOf(handle);
    Lease files = Handle.leaseOf(handle);
    if (files != null) {
      scratch.deliver(files);
    }
    Handle.release(handle);
    return value;
  }

  /** Frees a lease when the run ends, if it still has holders, as it may after a failure. */
  public void freeWithRun(Lease lease) {
    leases.add(lease);
  }

  /** Keeps a lease that a requested output needs for as long as outputs last. */
  public void freeWithOutputs(Lease lease) {
    if (outputLeases != leases) {
      lease.retain();
    }
    outputLeases.add(lease);
  }

  /** Keeps a value under an id, taking over the caller's hold on it. */
  public void put(long id, Object handle, String name) {
    if (byId.putIfAbsent(id, new Entry(handle, name)) != null) {
      Handle.release(handle);
    }
  }

  public boolean has(long id) {
    return byId.containsKey(id);
  }

  /** Returns the value that has an id, with a new hold for the caller; or null if there is none. */
  public @Nullable Entry retain(long id) {
    return byId.computeIfPresent(
        id,
        (same, entry) -> {
          Handle.retain(entry.handle());
          return entry;
        });
  }

  /** Lets go of the values that have some ids. */
  public void free(List<Long> ids) {
    for (long id : ids) {
      Entry entry = byId.remove(id);
      Handle.release(entry == null ? null : entry.handle());
    }
  }

  /** Frees every value, and deletes every file that was not delivered. */
  @Override
  public void close() {
    try (scratch) {
      byId.clear();
      leases.close();
      resident.close();
    }
  }
}
