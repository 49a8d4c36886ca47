package dev.goose.ignite;

import dev.goose.annotations.Outcome;
import dev.goose.codec.Codec;
import dev.goose.execute.Span;
import dev.goose.execute.Tally;
import dev.goose.plan.WorkerSpec;
import dev.goose.report.StoredFile;
import dev.goose.schedule.Slice;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What nodes say to each other. A request is readable by any node. Whatever may hold the user's
 * classes is inside it as bytes, which the run's own codec reads.
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are sent, never compared.
interface Messages {
  /** Nodes that differ in this do not work together. */
  int PROTOCOL = 1;

  /** The most bytes of a jar, value or file in one message. */
  int CHUNK = 1 << 20;

  /** A request whose reply is an {@code R}. */
  @SuppressWarnings("UnusedTypeParameter") // It types the reply.
  sealed interface Request<R> {}

  /** A request about one run. */
  sealed interface RunRequest<R> extends Request<R> {
    UUID run();
  }

  record Nothing() {}

  /** What a worker tells the cluster when it joins. */
  record Offer(int protocol, WorkerSpec spec, long storageBudget) {}

  /** Asks which of some jars, by hash, a worker lacks. */
  record Jars(List<String> hashes) implements Request<List<String>> {}

  record JarChunk(String hash, UUID upload, byte[] bytes, boolean last)
      implements Request<Nothing> {}

  /**
   * Readies a worker for a pass, and first for its run if need be.
   *
   * @param firstId the first of the value ids that are this worker's to give
   * @param source a {@link dev.goose.execute.Pass.Source}, which the worker keeps under its id
   * @param brief a {@link dev.goose.execute.Pass.Brief}
   * @param seconds the run's clock now
   */
  record Open(
      UUID run,
      UUID driver,
      long firstId,
      List<String> classPath,
      UUID sourceId,
      byte[] source,
      byte[] brief,
      double seconds)
      implements RunRequest<Nothing> {}

  /** Asks for a {@link Batch} to be run, and answers with a {@link Reply}. */
  record Work(UUID run, List<Long> free, byte[] batch) implements RunRequest<byte[]> {}

  /** Frees values, and answers with the bytes that the worker's files then take. */
  record Free(UUID run, List<Long> ids) implements RunRequest<Long> {}

  /** Stops what is left of a pass, and answers with its {@link Measures}. */
  record EndPass(UUID run, List<Long> free) implements RunRequest<byte[]> {}

  record Close(UUID run) implements RunRequest<Nothing> {}

  /**
   * Asks for values. The reply has a parcel for each of the first few, or none if one is missing.
   */
  record Fetch(UUID run, List<Long> ids) implements RunRequest<List<Parcel>> {}

  record Chunk(UUID run, long ticket, long offset) implements RunRequest<byte[]> {}

  record Parcel(Blob value, List<Blob> files) {}

  /** Some bytes: the first chunk, and a ticket for the rest if there is more. */
  record Blob(String name, long length, byte[] head, long ticket) {}

  /** A handle as it travels. */
  sealed interface Ref {}

  /** A value in the depots of some nodes. */
  record Stored(long id, int port, List<UUID> holders) implements Ref {}

  /** A value that a slice has just put in its worker's depot. */
  record Made(long id, int port, Codec.Digest digest, boolean hasFiles) implements Ref {}

  /** A key or null, which is small enough to go itself. */
  record Inline(@Nullable Object value) implements Ref {}

  record KeyList(List<Object> keys) implements Ref {}

  record Failed(Outcome.Failure<?> failure) implements Ref {}

  record Bundle(List<KeyList> axes, List<Ref> cells, boolean outcomes) implements Ref {}

  record Order(Slice slice, List<Ref> inputs) {}

  record Batch(List<Order> orders, long expectedNanos) {}

  /**
   * How far one slice got.
   *
   * @param written by register, what it wrote and did not itself use up
   */
  record Result(Slice.Stop stop, Map<Integer, Ref> written, long nanos) {}

  sealed interface Reply {}

  /** No holder of a value could be reached, and nothing was run. */
  record Unreachable(List<Long> ids) implements Reply {}

  /**
   * What became of a batch.
   *
   * @param fatal the failure that ends the run, if there was one
   * @param busyNanos all the time that the worker spent on it, fetching included
   */
  record Done(
      List<Result> results,
      List<Outcome.Failure<?>> tolerated,
      Outcome.@Nullable Failure<?> fatal,
      List<Event> events,
      long busyNanos,
      long fetchedBytes,
      long fetchNanos,
      double writtenBytes,
      long diskBytes)
      implements Reply {}

  /** The end of an attempt, for the driver's listeners. */
  record Event(
      String task,
      List<Object> keys,
      int attempt,
      Duration elapsed,
      @Nullable Throwable cause,
      boolean willRetry) {}

  /** What a worker measured in a pass. The spans' times count from the start of the run. */
  record Measures(
      List<Tally> tallies,
      List<Span> spans,
      List<StoredFile> files,
      boolean passedBudget,
      List<Notebook.Note> notes,
      long diskBytes) {}
}
