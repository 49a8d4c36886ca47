package dev.goose.internal.execute;

import dev.goose.internal.cache.StoredResult;
import dev.goose.internal.memory.Admission;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.memory.Reservation;
import dev.goose.internal.memory.TaskMemory;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.store.Handle;
import dev.goose.internal.store.HeapValue;
import dev.goose.internal.store.Origin;
import dev.goose.internal.store.PinnedInputs;
import dev.goose.internal.store.Provenance;
import dev.goose.internal.store.SharedParts;
import dev.goose.internal.store.ValueStore;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One runner's dealings with the heap. It has each call admitted and its inputs loaded, and gives
 * the store each result that is large. A brief call that has only tiny values skips all that.
 */
final class CallMemory {
  /** After a tiny result, so many more of a brief step's are taken to be tiny too. */
  private static final int UNSIZED_AFTER_TINY = 15;

  /** A call that takes this long is not slowed by sizing its result. */
  private static final long WORTH_SIZING_NANOS = 50_000;

  /** Looking at a cache entry is worth it only for a value of this size. */
  private static final long WORTH_LINKING_BYTES = 1 << 18;

  private final PassContext context;
  private final ValueStore values;
  private final Admission admission = Heap.JVM.admission();
  private final byte[] unsizedLeft;

  private @Nullable Reservation reservation;

  /** Whether calls may be waiting for the room that the last one has left. */
  private boolean roomToOffer;

  /** The size of the values that have been added since room was last made. */
  private long addedBytes;

  CallMemory(PassContext context) {
    this.context = context;
    values = context.run.values();
    unsizedLeft = new byte[context.program.steps().size()];
  }

  /**
   * Waits until there is room for an attempt, and loads its arguments. However that ends, {@link
   * #end} must follow.
   *
   * @param measured whether to measure its memory, even if that is expected to be negligible
   */
  void begin(Attempt in, TaskMemory task, boolean measured, PassStatus status)
      throws InterruptedException {
    if (measured
        || in.alone
        || admission.isExclusive()
        || task.expectedBytes() + in.inputs.bytesToPin() >= TaskMemory.NEGLIGIBLE_BYTES) {
      reservation = new Reservation(context.run, task, in.inputs, in.alone);
      roomToOffer = true;
      admission.admit(reservation, status::hasEnded);
      if (in.alone) {
        awaitUnadmittedCalls(status);
        Heap.JVM.spillAll();
      } else {
        Heap.JVM.makeRoomAfter(task.expectedBytes());
      }
    } else {
      offerRoom();
    }
    in.load();
  }

  /** Returns the claim of the attempt under way, if it has one. */
  @Nullable Reservation reservation() {
    return reservation;
  }

  /** Ends an attempt's claim, if it has one. */
  void end(Attempt in, boolean ranOut) {
    in.inputs.unpin();
    if (reservation != null) {
      admission.finish(reservation, ranOut);
      reservation = null;
    }
  }

  /**
   * Returns the handle to keep for one of a step's writes, taking over the hold on another.
   *
   * @param nanos how long the code took, or -1 if it was not a task's own
   */
  Object manage(JobCursor job, Attempt in, int write, Object handle, long nanos) {
    int step = in.step.index();
    if (!values.mayBeLarge(handle)) {
      return handle;
    } else if (unsizedLeft[step] > 0
        && nanos >= 0
        && nanos < WORTH_SIZING_NANOS
        && in.inputs == PinnedInputs.NONE) {
      unsizedLeft[step]--;
      return handle;
    }
    Port port = in.step.writes().get(write);
    if (write == 0 && in.step.writes().size() > 1 && !context.demands().isRead(port)) {
      return handle; // Only the parts of this record are kept.
    }
    Object managed =
        values.manage(handle, context.kindOf(port), new Result(job, in, handle, nanos));
    if (managed instanceof HeapValue) {
      long bytes = (long) Handle.bytesOf(managed);
      addedBytes += bytes;
      if (reservation != null && write == 0 && in.inputs == PinnedInputs.NONE) {
        reservation.noteHeld(bytes);
      }
    } else if (in.step.writes().size() == 1) {
      unsizedLeft[step] = UNSIZED_AFTER_TINY;
    }
    return managed;
  }

  /** Spills what must go, once a step is over and the runner holds nothing of it. */
  void spillIfNeeded() {
    if (addedBytes > 0) {
      long bytes = addedBytes;
      addedBytes = 0;
      values.makeRoomAfter(bytes);
    }
  }

  /** Wakes the calls that wait for room, if this runner has left any. */
  void offerRoom() {
    if (roomToOffer) {
      roomToOffer = false;
      admission.offerRoom();
    }
  }

  /**
   * Waits for the pass's calls that skipped admission. One key may be large although its task has
   * been tiny so far. No more can start while a call has the whole heap.
   */
  private void awaitUnadmittedCalls(PassStatus status) throws InterruptedException {
    long start = System.nanoTime();
    for (RunnerState other : context.runners()) {
      for (Thread thread = other.threadInCall();
          thread != null && !status.hasEnded();
          thread = other.threadInCall()) {
        if (thread.getState() != Thread.State.RUNNABLE
            && System.nanoTime() - start > Admission.PATIENCE_NANOS) {
          break;
        }
        Thread.sleep(1);
      }
    }
  }

  /** What is known of a value that a step has just made. */
  private final class Result implements Provenance {
    private final JobCursor job;
    private final Attempt in;
    private final Object handle;
    private final long nanos;

    Result(JobCursor job, Attempt in, Object handle, long nanos) {
      this.job = job;
      this.in = in;
      this.handle = handle;
      this.nanos = nanos;
    }

    @Override
    public List<Object> keys() {
      return in.keys();
    }

    @Override
    public @Nullable Origin origin(long bytes) {
      if (handle instanceof Handle || in.step.writes().size() > 1) {
        return null;
      }
      CacheAction action = job.cacheAction();
      if (action instanceof CacheAction.Load load) {
        return cached(bytes, load.place(), load.key(), Instant.EPOCH);
      } else if (action instanceof CacheAction.Keep keep && keep.key() != null) {
        return cached(bytes, keep.place(), keep.key(), in.storedSince);
      }
      // Making it again is not admitted as a call is, so it must need little more than its value.
      boolean modest =
          reservation == null || reservation.peakBytes() <= 2 * bytes + TaskMemory.NEGLIGIBLE_BYTES;
      return nanos >= 0 && modest && in.step.shape() == Step.Shape.MAP
          ? Recomputation.of(context.run, in, job.arguments(), nanos / 1e9)
          : null;
    }

    @Override
    public boolean mayShare(Object value) {
      if (in.step.writes().size() > 1) {
        return true;
      }
      Object[] handles = in.size() == 0 ? new Object[0] : job.arguments();
      for (int i = 0; i < in.size(); i++) {
        boolean diesUnshared =
            handles[i] instanceof HeapValue large
                && !large.isShared()
                && in.step.operation() instanceof Operation.Call
                && !context.sharing.isShared(SharedValues.sourceOf(in.step, i));
        if (!diesUnshared && SharedParts.mayExist(value, in.get(i))) {
          return true;
        }
      }
      return false;
    }

    private @Nullable Origin cached(
        long bytes, CacheAction.Place place, String key, Instant since) {
      return bytes < WORTH_LINKING_BYTES
          ? null
          : StoredResult.find(place, key, since)
              .map(entry -> new CachedOrigin(entry, context.run.loader()))
              .orElse(null);
    }
  }
}
