package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.WorkerService;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs for any driver in its cluster, and holds their results until told to free them. It is
 * what {@code goose worker} starts.
 *
 * <p>If a task fills the heap and so breaks its node, it leaves the cluster and joins again. If the
 * heap stays full, it halts the JVM.
 */
public final class Worker implements AutoCloseable {
  /**
   * What a worker offers, and where it keeps files.
   *
   * @param spec its name in reports, and its slots, memory, GPUs and labels
   * @param scratch the folder for its files and the drivers' jars
   * @param storageBudget the bytes that its files should stay under, or {@link Long#MAX_VALUE}
   */
  public record Options(WorkerSpec spec, Path scratch, long storageBudget) {}

  private static final long BETWEEN_LOOKS_NANOS = 100_000_000;

  /** A task lets go of the heap when it runs out, so this many failures mean that it stays full. */
  private static final int MOST_FAILED_RESTARTS = 20;

  /** How long an old node has to free its ports and threads, before a new one starts anyway. */
  private static final Duration STOPPING = Duration.ofSeconds(3);

  /** How long a worker that was launched on another machine tries to join its driver. */
  private static final Duration JOINING = Duration.ofMinutes(1);

  /** A node and the service that answers on it. Both are replaced when the worker joins again. */
  private record Membership(Node node, WorkerService service) {}

  /** Completes when this is closed, and fails if the cluster drops it first. */
  final CompletableFuture<Void> stopped = new CompletableFuture<>();

  private final Network network;
  private final Options options;
  private final boolean trial;
  private final @Nullable String launchId;
  private final Thread watcher = new Thread(this::watch, "goose-watch");

  /** Null while it restarts, and once it is closed. */
  private volatile @Nullable Membership current;

  private volatile boolean closed;

  /** Joins a cluster. A worker that has a launcher's id serves one driver, and stops with it. */
  Worker(Network network, Options options, boolean trial, @Nullable String launchId) {
    this.launchId = launchId;
    this.network = network;
    this.options = options;
    this.trial = trial;
    current = join("");
    watcher.start();
  }

  /**
   * Joins a cluster. It waits for the network's peers for as long as it takes, unless it is one of
   * them or there are none, when it may start the cluster itself.
   *
   * @throws GooseException if it cannot listen, or is refused
   */
  public static Worker start(Network network, Options options) {
    return new Worker(network, options, false, null);
  }

  /**
   * Waits until this is closed.
   *
   * @throws GooseException if the cluster drops it first, or it cannot join again
   */
  public void awaitStop() throws InterruptedException {
    try {
      stopped.get();
    } catch (ExecutionException e) {
      throw (GooseException) Objects.requireNonNull(e.getCause());
    }
  }

  /**
   * Leaves the cluster, whose drivers compute again what they need of its values. A shutdown hook
   * may call it.
   */
  @Override
  public void close() {
    Membership last;
    synchronized (this) {
      closed = true;
      last = current;
      current = null;
    }
    watcher.interrupt();
    // A worker that says goodbye was stopped from outside, and drivers would not blame the task.
    if (last != null && !isTaskExiting()) {
      last.node().close();
      last.service().close();
    }
    stopped.complete(null);
  }

  private Membership join(String ranOut) {
    WorkerSpec spec = options.spec();
    Duration limit = endsWithItsDriver() ? JOINING : Duration.ZERO;
    Node node = new Node(new NodeSettings(network, options.scratch(), spec.cores(), trial, limit));
    WorkerService service =
        WorkerService.start(
            node,
            new WorkerService.Options(spec, options.scratch(), options.storageBudget(), trial));
    Map<String, Object> attributes = new HashMap<>(Departures.attributes(ranOut));
    if (launchId != null) {
      attributes.putAll(Members.attributes(launchId, spec));
    }
    try {
      node.join(attributes);
    } catch (RuntimeException e) {
      service.close();
      throw e;
    }
    node.watch(worker -> {}, service::forget);
    return new Membership(node, service);
  }

  /** A trial's worker ends with its input instead, and so outlasts a driver that joins again. */
  private boolean endsWithItsDriver() {
    return launchId != null && !trial;
  }

  /** Looks after the node. It polls, since a thread that has no memory can only set a flag. */
  private void watch() {
    for (Membership now = current; now != null && !stopped.isDone(); now = current) {
      try {
        if (now.node().memory.hasRunOut()) {
          restart(now);
        } else if (now.node().dropped.isDone()) {
          stopped.completeExceptionally(
              new GooseException(
                  "The cluster dropped this worker, which had been silent too long"));
        } else if (endsWithItsDriver() && !now.node().seesADriver()) {
          stopped.complete(null);
        } else {
          now.node().memory.watchThreads();
        }
      } catch (OutOfMemoryError e) {
        // A task has filled the heap for now, which is no harm to the node.
      }
      LockSupport.parkNanos(BETWEEN_LOOKS_NANOS);
    }
  }

  /** Replaces a node that has run out of memory. If the heap stays full, it ends the JVM. */
  private void restart(Membership old) {
    boolean left = false;
    Throwable fault = null;
    for (int failures = 0; failures < MOST_FAILED_RESTARTS; failures++) {
      try {
        if (!left) {
          leave(old);
          left = true;
        }
        if (!closed) {
          current = join(old.node().address());
        }
        if (closed) {
          close(); // It may have been closed while it joined.
        }
        return;
      } catch (RuntimeException | Error e) {
        fault = e;
        LockSupport.parkNanos(BETWEEN_LOOKS_NANOS);
      }
    }
    if (fault instanceof GooseException refused && !OutOfMemoryWatch.isCauseOf(refused)) {
      stopped.completeExceptionally(refused);
      return;
    }
    try {
      Node.LOG.log(
          System.Logger.Level.ERROR, "This worker ran out of memory, and cannot restart", fault);
    } finally {
      Runtime.getRuntime().halt(Departures.OUT_OF_MEMORY_EXIT);
    }
  }

  private void leave(Membership old) {
    current = null;
    old.node().disconnect();
    old.service().close();
    Node.LOG.log(
        System.Logger.Level.WARNING,
        "Worker '%s' ran out of memory, and is joining again".formatted(options.spec().name()));
    Thread stopping = new Thread(old.node()::close, "goose-stop");
    stopping.setDaemon(true);
    stopping.start();
    Polling.until(() -> !stopping.isAlive(), STOPPING);
  }

  /** Returns whether {@code System.exit} has been called by any thread but the main one. */
  private static boolean isTaskExiting() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> !thread.getKey().getName().equals("main"))
        .flatMap(thread -> Stream.of(thread.getValue()))
        .anyMatch(
            frame ->
                frame.getClassName().equals(Runtime.class.getName())
                    && frame.getMethodName().equals("exit"));
  }
}
