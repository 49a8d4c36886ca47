package dev.goose.internal.remote.protocol;

import dev.goose.internal.events.RunEvent;
import dev.goose.plan.WorkerSpec;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What nodes say to each other. A request is readable by any node. Whatever may hold the user's
 * classes is inside it as bytes, which the run's own codec reads. Requests may overtake each other.
 *
 * <p>The least that a run takes is one {@link RunJob} and one {@link EndPass}.
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are sent, never compared.
public interface Messages {
  /**
   * About the most bytes of jars, values or files in one message. G1 would give an array of half a
   * megabyte regions of its own, which break up a small heap.
   */
  int CHUNK = 480 << 10;

  /** A request whose reply is an {@code R}. */
  @SuppressWarnings("UnusedTypeParameter") // It types the reply.
  sealed interface Request<R> {}

  record Nothing() {}

  /**
   * What a worker tells a driver that is new to it.
   *
   * @param sharesDisk whether it can use the driver's own paths
   * @param directory its working directory
   * @param charset its default character set
   */
  record WorkerDescription(
      WorkerSpec spec, long storageBudget, boolean sharesDisk, String directory, String charset) {}

  /**
   * Gives a worker a program to keep under an id, unless it answers with jars that it lacks.
   *
   * @param version names the class path
   * @param source the encoded blueprint, and which of its values are overridden
   */
  record Install(UUID program, String version, List<Jar> jars, byte[] source)
      implements Request<List<String>> {}

  /**
   * An entry of a class path.
   *
   * @param name its hash or, on a shared disk, its path; empty if the worker has the same jar
   * @param borrowed the folders that were left out of it, as the worker's own jars have the same
   * @param digest that of the worker's jar, if it has the same
   */
  record Jar(String name, List<String> borrowed, long digest) {
    public Jar(String name, List<String> borrowed) {
      this(name, borrowed, 0);
    }

    public static Jar ofWorker(long digest) {
      return new Jar("", List.of(), digest);
    }

    public boolean isWorkers() {
      return name.isEmpty();
    }
  }

  /** Asks for the digests in the {@link JarIndex} of each of the worker's own jars. */
  record ListOwnJars() implements Request<long[]> {}

  /** Sends parts of jars, in order. Many small jars go in one message. */
  record Upload(List<JarChunk> chunks) implements Request<Nothing> {}

  record JarChunk(String driver, String hash, long offset, byte[] bytes) {}

  /** Has a driver print what its tasks have. */
  record Print(List<Line> lines) implements Request<Nothing> {}

  /** A line of standard output or error, with its mark and without its end. */
  record Line(boolean error, String text) {}

  record PassId(UUID run, int ordinal) {}

  record JobId(PassId pass, long job) {}

  /**
   * Readies a worker for a pass, and first for its run if need be.
   *
   * @param firstId the first of the value ids that are this worker's to give
   * @param scratch the driver's folder, for a worker that shares its disk
   * @param seconds the run's clock now
   */
  record OpenPass(
      String driver,
      long firstId,
      UUID program,
      PassDescription pass,
      DriverEnvironment environment,
      String scratch,
      double seconds) {}

  /**
   * Asks for a {@link JobMessages.Job} to be run.
   *
   * @param id what a {@link Reclaim} knows it by, within its pass
   * @param open unless the worker is known to have had it
   * @param attached inputs of the flow, which it would otherwise have to fetch
   */
  record RunJob(
      PassId pass,
      long id,
      @Nullable OpenPass open,
      List<Long> free,
      List<PackedValue> attached,
      byte[] job)
      implements Request<Reply> {
    /** Returns the same request, for a worker that has yet to open the pass. */
    public RunJob opening(OpenPass opening) {
      return new RunJob(pass, id, opening, free, attached, job);
    }
  }

  /**
   * Asks for a job to end with the call that it is making. The reply is {@link Declined} unless
   * that frees some calls.
   *
   * @param messageNanos what it would cost for two of the calls to be on different workers
   */
  record Reclaim(PassId pass, long job, long messageNanos) implements Request<Reply> {}

  /**
   * Gives a job a value that another of its gang has made.
   *
   * @param value a scalar, or a {@link JobMessages.Stored}
   * @param attached the latter, unless the job is to fetch it
   */
  record Forward(JobId reader, long key, @Nullable Object value, List<PackedValue> attached)
      implements Request<Nothing> {}

  /** Tells a job that another of its gang has stopped early. */
  record StopWaiting(JobId job) implements Request<Nothing> {}

  sealed interface Reply {}

  /** Has a {@link JobMessages.JobResult}: of the whole job, or of what it did before a reclaim. */
  record Answered(byte[] result) implements Reply {}

  /** Nothing ran, as the worker does not have the program. */
  record NotInstalled() implements Reply {}

  /** Nothing ran, as some values were not to be had or, if it names none, as the pass is over. */
  record Declined(List<Long> missing) implements Reply {}

  /** Asks whether an attempt that a worker gave up on has yet to end. */
  record IsRunning(UUID run, long attempt) implements Request<Boolean> {}

  /** Frees values, and answers with the bytes that the worker's files then take. */
  record Free(UUID run, List<Long> ids) implements Request<Long> {}

  /** Interrupts a pass's tasks. */
  record CancelPass(PassId pass) implements Request<Nothing> {}

  /** Gives up on what is left of a pass, and closes its run too if asked. */
  record EndPass(PassId pass, List<Long> free, boolean closing) implements Request<EndReply> {}

  /**
   * What a worker has to say at the end of a pass.
   *
   * @param events those that no job's result has carried
   * @param fault why the run could not be closed
   */
  record EndReply(List<RunEvent> events, long diskBytes, @Nullable String fault) {}

  /** A request to a {@link ValueSender}. */
  sealed interface Download<R> extends Request<R> {
    UUID run();
  }

  /** Asks for values. The reply has each of the first few, up to one that is gone. */
  record Fetch(UUID run, List<Long> ids) implements Download<List<PackedValue>> {}

  /** Asks for more of some {@link Bytes}. The reply is empty if their value is gone. */
  record Chunk(UUID run, long transfer, long offset) implements Download<byte[]> {}

  record PackedValue(long id, Bytes value, List<Folder> files) {}

  /** A data file's name, and what is in its folder, each by its path in that. */
  record Folder(String name, List<String> folders, List<Bytes> files, List<String> executable) {}

  /** The first of some bytes, and the number by which to ask for the rest if there are more. */
  record Bytes(String name, long length, byte[] head, long transfer) {}
}
