package dev.goose.ignite;

import dev.goose.annotations.Outcome;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.execute.TaskMetrics;
import dev.goose.internal.program.Keys;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.plan.WorkerSpec;
import dev.goose.report.StoredFile;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What nodes say to each other. A request is readable by any node. Whatever may hold the user's
 * classes is inside it as bytes, which the run's own codec reads. Requests may overtake each other.
 *
 * <p>The least that a run takes is one {@link Work} and one {@link End}.
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are sent, never compared.
interface Messages {
  /**
   * Nodes that differ in this do not work together. The JDK's own objects travel field by field.
   */
  String PROTOCOL = "protocol 2 on Java " + Runtime.version().feature();

  /** About the most bytes of jars, values or files in one message. */
  int CHUNK = 1 << 20;

  /** A request whose reply is an {@code R}. */
  @SuppressWarnings("UnusedTypeParameter") // It types the reply.
  sealed interface Request<R> {}

  record Nothing() {}

  /**
   * What a worker tells the cluster when it joins.
   *
   * @param trial whether its driver started it, so that it can use the driver's own paths
   * @param directory its working directory
   * @param charset its default character set
   */
  record Offer(
      WorkerSpec spec, long storageBudget, boolean trial, String directory, String charset) {}

  /**
   * Gives a worker a program to keep under an id, unless it answers with jars that it lacks.
   *
   * @param version names the class path
   * @param jars their hashes or, in a trial, their paths
   * @param source a {@link Pass.Source}
   */
  record Install(UUID program, String version, List<String> jars, byte[] source)
      implements Request<List<String>> {}

  record JarChunk(UUID driver, String hash, long offset, byte[] bytes)
      implements Request<Nothing> {}

  record PassId(UUID run, int ordinal) {}

  /**
   * Readies a worker for a pass, and first for its run if need be.
   *
   * @param firstId the first of the value ids that are this worker's to give
   * @param scratch the driver's folder, for a trial
   * @param seconds the run's clock now
   */
  record Open(
      UUID driver,
      long firstId,
      UUID program,
      Pass.Brief brief,
      DriverState state,
      String scratch,
      double seconds) {}

  /**
   * Asks for a {@link Batch} to be run.
   *
   * @param id what a {@link Reclaim} knows it by, within its run
   * @param open unless the worker is known to have had it
   * @param enclosed inputs of the flow, which it would otherwise have to fetch
   */
  record Work(
      PassId pass,
      long id,
      @Nullable Open open,
      List<Long> free,
      List<Parcel> enclosed,
      byte[] batch)
      implements Request<Reply> {}

  /**
   * Asks for a batch to end with the call that it is making. The reply is {@link Declined} unless
   * that frees some calls. Otherwise it has the {@link Result}s so far, the last being of the
   * running slice.
   */
  record Reclaim(UUID run, long work) implements Request<Reply> {}

  sealed interface Reply {}

  record Reclaimed(byte[] results) implements Reply {}

  /** It ran, and here is its {@link Account}. */
  record Ran(byte[] account) implements Reply {}

  /** Nothing ran, as the worker does not have the program. */
  record NotInstalled() implements Reply {}

  /** Nothing ran, as some values were not to be had or, if it names none, as the pass is over. */
  record Declined(List<Long> missing) implements Reply {}

  /** Frees values, and answers with the bytes that the worker's files then take. */
  record Free(UUID run, List<Long> ids) implements Request<Long> {}

  /** Interrupts a pass's tasks. */
  record Halt(PassId pass) implements Request<Nothing> {}

  /** Gives up on what is left of a pass, and closes its run too if asked. */
  record End(PassId pass, List<Long> free, boolean closing) implements Request<Ended> {}

  /**
   * What a worker has to say at the end of a pass.
   *
   * @param measures unless it had no part in it
   * @param fault why the run could not be closed
   */
  record Ended(@Nullable Measures measures, long diskBytes, @Nullable String fault) {}

  /** What a worker measured in a pass. The spans' times count from the start of the run. */
  record Measures(
      List<TaskMetrics> tallies,
      Spans spans,
      List<StoredFile> files,
      boolean passedBudget,
      List<Notebook.Note> notes) {}

  /** A request to a depot. */
  sealed interface Download<R> extends Request<R> {
    UUID run();
  }

  /** Asks for values. The reply has a parcel for each of the first few, up to one that is gone. */
  record Fetch(UUID run, List<Long> ids) implements Download<List<Parcel>> {}

  /** Asks for more of a blob. The reply is empty if its value is gone. */
  record Chunk(UUID run, long ticket, long offset) implements Download<byte[]> {}

  record Parcel(long id, Blob value, List<Folder> files) {}

  /** A data file's name, and what is in its folder, each by its path in that. */
  record Folder(String name, List<String> folders, List<Blob> files, List<String> executable) {}

  /** Some bytes: the first of them, and a ticket for the rest if there are more. */
  record Blob(String name, long length, byte[] head, long ticket) {}

  /**
   * Slices to run, one after another.
   *
   * @param sources what they read, each once, and a bundle after its cells
   * @param original if they are being run again, the pass that first ran them
   */
  record Batch(
      List<Source> sources, List<Part> parts, long expectedNanos, Pass.@Nullable Brief original) {}

  /** A slice and its inputs, each a {@link Held}, a {@link Failed} or the value itself. */
  record Part(JobSlice slice, List<@Nullable Object> inputs) {}

  sealed interface Source {}

  /** A value in the depots of some nodes. */
  record Stored(long id, List<UUID> holders) implements Source {}

  /**
   * A gather, whose cells are given as a part's inputs are.
   *
   * @param id what to keep it under for later batches, if it is to be kept
   */
  record Bundle(
      @Nullable Long id, List<KeyList> axes, List<@Nullable Object> cells, boolean outcomes)
      implements Source {}

  /** The batch's source at a position. */
  record Held(int source) {}

  record Failed(Outcome.Failure<?> failure) {}

  record KeyList(List<Object> keys, boolean arbitrary) {
    static KeyList of(Keys keys) {
      return new KeyList(keys.asList(), keys.isArbitrary());
    }

    Keys toKeys() {
      return Keys.of("keys", keys, arbitrary);
    }
  }

  /**
   * A value that a slice has just put in its worker's depot.
   *
   * @param copy its bytes, if they are few and the caller is to get it
   */
  record Made(long id, int port, Digest digest, boolean hasFiles, byte @Nullable [] copy) {}

  /**
   * How far one slice got.
   *
   * @param registers those that it wrote and did not itself use up
   * @param written for each, a {@link Made}, a {@link Failed}, a {@link KeyList} or the value
   *     itself
   */
  record Result(JobSlice.Stop stop, int[] registers, List<@Nullable Object> written, long nanos) {}

  /**
   * What became of a batch.
   *
   * @param reclaimed whether its one result is of the call that was being made when it was
   *     reclaimed
   * @param fatal the failure that ends the run, if there was one
   * @param busyNanos all the time that the worker spent on it, fetching included
   */
  record Account(
      List<Result> results,
      boolean reclaimed,
      List<Outcome.Failure<?>> tolerated,
      Outcome.@Nullable Failure<?> fatal,
      List<Event> events,
      long busyNanos,
      long fetchedBytes,
      long fetchNanos,
      double writtenBytes,
      long diskBytes) {}

  /** The end of an attempt, for the driver's listeners. */
  record Event(
      String task,
      List<Object> keys,
      int attempt,
      Duration elapsed,
      @Nullable Throwable cause,
      boolean willRetry) {}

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
