package dev.goose.spi;

import dev.goose.graph.Needs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Runs jobs in other JVMs, each of which has a {@link WorkerService}. The JVM that calls {@code
 * Goose.run} is the driver, and this is its end of the {@link Transport}.
 */
public non-sealed interface RemoteExecutor extends Executor, Transport {
  /**
   * Returns the addresses of the workers that there are now, which may be none. It is called many
   * times a second, and must not block. A worker that drops out of the list is taken to be lost.
   */
  List<String> workers();

  /**
   * Has a worker run a job. It is a request like those of {@link #send}, but its answer may take
   * hours, so a transport with a fixed number of threads must not let others queue behind it. GOOSE
   * sends a worker no more jobs than it has slots, besides those that it has given up on and those
   * whose description has no {@code cpus}, which only wait.
   */
  default CompletableFuture<byte[]> submit(String worker, byte[] job, JobDescription description) {
    return send(worker, job);
  }

  /**
   * Says why a worker has gone. It is asked only before a call is failed for the loss, and may
   * block for some seconds to find out.
   */
  default Departure departureOf(String worker) {
    return Departure.UNKNOWN;
  }

  /**
   * Is given the driver's runs, once and before any starts, in case it starts and stops workers to
   * suit them.
   */
  default void follow(Workload workload) {}

  /**
   * Returns whether the workers that the {@link Workload} asks for will come, however long that
   * takes, as through a batch queue. If so, a run waits for them beyond its {@link #patience}. It
   * is asked only by a run that has no worker to use, many times a second, and must not block.
   *
   * @param needs those of that run's tasks
   * @throws dev.goose.GooseException to end that run, saying why they will never come
   */
  default boolean expectsWorkersFor(Set<Needs> needs) {
    return false;
  }

  /** Returns how to name in a message a worker that is listed but has not answered. */
  default String describe(String worker) {
    return "The worker at " + worker;
  }

  /**
   * Returns whether workers that have disks of their own are to get a jar or a folder of classes.
   */
  default boolean isSentToWorkers(Path classPathEntry) {
    return true;
  }

  /** Returns roughly what it costs to send a job and get its reply, until GOOSE has measured it. */
  default Duration expectedOverhead() {
    return Duration.ofMillis(1);
  }

  /** Returns how long a run waits for a worker when it has none that it can use. */
  default Duration patience() {
    return Duration.ofSeconds(30);
  }

  /** Returns what to tell a user when no worker has come, such as how to start one. */
  default String adviceWithoutWorkers() {
    return "";
  }

  /**
   * Returns how to get a worker for a task that none can hold. It follows "Lower its needs, or".
   */
  default String adviceOnNeeds() {
    return "start a `goose worker` with more --slots, --memory, --gpus or --label";
  }
}
