package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.graph.Needs;
import dev.goose.spi.Departure;
import dev.goose.spi.Workload;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a launcher's workers running, on a thread of its own, until it is closed. A trial has all
 * of its workers always, and other machines have those that the runs could use. Thread-safe.
 */
final class Supervisor implements AutoCloseable {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  final Members members = new Members();

  private final WorkerPool pool;
  private final @Nullable Scaling scaling;
  private final Thread thread = new Thread(this::supervise, "goose-workers");
  private volatile boolean failed;
  private volatile boolean closed;

  private Supervisor(Launcher launcher, @Nullable Duration keepIdle) {
    pool = new WorkerPool(launcher, members, System::nanoTime);
    scaling = keepIdle == null ? null : new Scaling(pool, keepIdle);
    thread.setDaemon(true);
    thread.start();
  }

  /** Keeps a worker in every place. */
  static Supervisor ofAll(Launcher launcher) {
    return new Supervisor(launcher, null);
  }

  /** Keeps the workers that the runs could use, and spare ones for a time. */
  static Supervisor onDemand(Launcher launcher, Duration keepIdle) {
    return new Supervisor(launcher, keepIdle);
  }

  Network network() {
    return pool.launcher.network();
  }

  void follow(Workload workload) {
    if (scaling != null) {
      scaling.workload = workload;
    }
  }

  /** Returns whether it starts the workers that runs ask for, and throws if it has failed to. */
  boolean expectsWorkersFor(Set<Needs> needs) {
    if (scaling == null) {
      return false;
    } else if (!thread.isAlive()) {
      throw new GooseException("The cluster is closed, and starts no more workers");
    }
    scaling.check(needs);
    return true;
  }

  /** Returns whether its workers' sizes come from {@link Machines}. */
  boolean isOnDemand() {
    return scaling != null;
  }

  /** Returns whether a worker has ended without joining. */
  boolean hasFailed() {
    return failed;
  }

  @Nullable Departure endingOf(String id) {
    return pool.endingOf(id);
  }

  /** Waits for a worker that is being started, so that it too is ended. */
  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
    Polling.until(() -> !thread.isAlive(), Command.LIMIT);
    pool.launcher.close();
  }

  private void supervise() {
    while (!closed) {
      try {
        pool.refresh();
        if (scaling != null) {
          scaling.run();
        } else {
          while (pool.start(pool.launcher.largest())) {}
        }
        failed = !pool.failures().isEmpty();
      } catch (RuntimeException e) {
        Node.LOG.log(System.Logger.Level.WARNING, "Could not look after the workers", e);
      } catch (OutOfMemoryError e) {
        // The program has filled the heap for now, and the next look may find room.
      }
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
    }
  }
}
