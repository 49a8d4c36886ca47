package dev.goose.internal.remote.protocol;

import dev.goose.annotations.Outcome;
import dev.goose.annotations.TaskContext;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.program.Keys;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.store.Handle;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A job and its result as they travel. They may hold the user's keys and exceptions. */
@SuppressWarnings("ArrayRecordComponent") // Messages are sent, never compared.
public interface JobMessages {
  /**
   * Slices to run, one after another.
   *
   * @param sources what they read, each once, and a gather after its cells
   * @param original if they are being run again, the pass that first ran them
   * @param gang if they exchange values with other jobs as they go
   */
  record Job(
      List<Source> sources,
      List<SliceCalls> slices,
      long expectedNanos,
      boolean takesSlot,
      @Nullable PassDescription original,
      @Nullable Gang gang) {}

  /**
   * Jobs that run at the same time, and send each other values.
   *
   * @param patienceNanos how long one waits for a value before it replies with what it has made
   */
  record Gang(List<LaneAddress> lanes, long patienceNanos) {}

  record LaneAddress(String worker, long id) {}

  /** Says to send a register's value, under a key, to the gang's job at a position. */
  record Destination(int register, long key, int reader) {}

  /** The value that a job of the gang sends under a key. */
  record Forwarded(long key) {}

  /**
   * A slice, and where what it writes is to go.
   *
   * @param inputs each a {@link SourceRef}, a {@link Forwarded}, an {@link Absent} or the value
   *     itself
   */
  record SliceCalls(
      JobSlice slice, List<@Nullable Object> inputs, List<Destination> destinations) {}

  sealed interface Source {}

  /** A value in the stores of some nodes. */
  record Stored(long id, List<String> holders) implements Source {}

  /**
   * A gather, whose cells are given as a slice's inputs are.
   *
   * @param id what to keep it under for later jobs, if it is to be kept
   */
  record GatheredCells(
      @Nullable Long id, List<KeyList> axes, List<@Nullable Object> cells, boolean outcomes)
      implements Source {}

  /** The job's source at a position. */
  record SourceRef(int source) {}

  /** A value that is not there. */
  sealed interface Absent {
    static Absent of(Handle.Absent handle, UnaryOperator<Outcome.Failure<?>> portable) {
      if (handle instanceof Handle.Failed failed) {
        return new Failed(portable.apply(failed.failure()), failed.isOfKeys());
      }
      return handle instanceof Handle.Skipped skipped
          ? new Skipped(skipped.condition())
          : new Unneeded();
    }

    Handle.Absent toHandle();
  }

  record Failed(Outcome.Failure<?> failure, boolean ofKeys) implements Absent {
    @Override
    public Handle.Absent toHandle() {
      return new Handle.Failed(failure, ofKeys);
    }
  }

  record Skipped(int condition) implements Absent {
    @Override
    public Handle.Absent toHandle() {
      return new Handle.Skipped(condition);
    }
  }

  record Unneeded() implements Absent {
    @Override
    public Handle.Absent toHandle() {
      return Handle.Unneeded.HANDLE;
    }
  }

  record KeyList(List<Object> keys, boolean arbitrary) {
    public static KeyList of(Keys keys) {
      return new KeyList(keys.asList(), keys.isArbitrary());
    }

    public Keys toKeys() {
      return Keys.of("keys", keys, arbitrary);
    }
  }

  /**
   * A value that a slice has just put in its worker's store.
   *
   * @param copy its bytes, if they are few and the caller is to get it
   */
  record NewValue(
      long id, int port, ValueSummary summary, boolean hasFiles, byte @Nullable [] copy) {
    public NewValue withoutCopy() {
      return new NewValue(id, port, summary, hasFiles, null);
    }
  }

  /**
   * How far one slice got.
   *
   * @param registers those that it wrote and did not itself use up
   * @param written for each, a {@link NewValue}, an {@link Absent}, a {@link KeyList} or the value
   *     itself
   */
  record SliceResult(
      JobSlice.Stop stop, int[] registers, List<@Nullable Object> written, long nanos) {}

  /** An attempt that timed out and has not stopped, and the id by which to ask after it. */
  record Abandoned(int step, long id) {}

  /**
   * What became of a job so far. If it is reclaimed, the last slice is the one that is running.
   *
   * @param slices those that were begun
   * @param afterReclaim whether this is only of the call that was being made at a reclaim
   * @param fatal the failure that ends the run, if there was one
   * @param writtenBytes those of the files that its last call with a permit wrote, or NaN
   */
  record JobResult(
      List<SliceResult> slices,
      boolean afterReclaim,
      Outcome.@Nullable Failure<?> fatal,
      List<RunEvent> events,
      List<Abandoned> abandoned,
      Timing timing,
      double writtenBytes,
      long diskBytes) {}

  /** All the time that a worker spent on a job, and the part of it that went on fetching. */
  record Timing(long busyNanos, long fetchNanos, long fetchedBytes) {}

  /** An attempt on a worker, as the driver's listeners see it. */
  record RemoteAttempt(String task, List<Object> keys, int attempt) implements TaskContext {
    @Override
    public void reportGpuTime(Duration time) {
      throw new IllegalStateException("Only the task itself can report its GPU time");
    }
  }

  /** Returns whether a value is smaller than a handle to it would be, and so goes in its place. */
  static boolean isScalar(@Nullable Object value) {
    return value == null
        || value instanceof Long
        || value instanceof Double
        || value instanceof Integer
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof Short
        || value instanceof Byte
        || value instanceof Character;
  }
}
