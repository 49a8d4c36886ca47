package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.spi.NodeLostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** The workers that a driver can use, which follow its executor's list. Thread-safe. */
final class WorkerRegistry {
  /** How long a pass that has some workers waits to hear from new ones, before it is planned. */
  private static final Duration DESCRIBING = Duration.ofSeconds(2);

  /** The workers that have described themselves, and have not been lost since. */
  final List<RemoteWorker> alive = new CopyOnWriteArrayList<>();

  private final RemoteBackend backend;

  /** For each listed address, the request that it describe itself. It is asked only once. */
  private final Map<String, CompletableFuture<?>> asked = new HashMap<>();

  private String driver = "";
  private long lastAskedAt;
  private int admitted;

  WorkerRegistry(RemoteBackend backend) {
    this.backend = backend;
  }

  /** Drops the workers that the executor no longer lists, and asks new ones what they offer. */
  synchronized void refresh() {
    String address = backend.peers.address();
    if (!address.equals(driver)) {
      driver = address;
      asked.clear();
    }
    List<String> listed = backend.executor.workers();
    asked.keySet().retainAll(Set.copyOf(listed));
    alive.stream().filter(worker -> !asked.containsKey(worker.address)).forEach(this::drop);
    for (String worker : listed) {
      if (!asked.containsKey(worker)) {
        asked.put(worker, backend.threads.submit(() -> ask(worker, address)));
        lastAskedAt = System.nanoTime();
      }
    }
  }

  /**
   * Returns the workers, once there is one.
   *
   * @throws GooseException if none comes within the executor's patience
   */
  List<RemoteWorker> await(BooleanSupplier cancelled) {
    Duration patience = backend.executor.patience();
    for (long start = System.nanoTime(); ; ) {
      refresh();
      List<CompletableFuture<?>> replies = repliesToWaitFor();
      List<RemoteWorker> workers = List.copyOf(alive);
      if (replies.isEmpty() && !workers.isEmpty()) {
        return workers;
      } else if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
        throw new CancellationException("Cancelled while waiting for a worker");
      } else if (!replies.isEmpty()) {
        Waiting.within(Waiting.POLL, replies);
      } else if (Duration.ofNanos(System.nanoTime() - start).compareTo(patience) < 0) {
        Waiting.pause(Waiting.POLL);
      } else {
        throw new GooseException(
            "No worker joined within %s s. %s"
                .formatted(patience.toSeconds(), backend.executor.adviceWithoutWorkers())
                .strip());
      }
    }
  }

  /** Uses a worker no more. Whatever it alone held is lost. */
  void drop(RemoteWorker worker) {
    worker.alive = false;
    if (alive.remove(worker) && backend.hasRuns()) {
      Peers.LOG.log(
          System.Logger.Level.WARNING,
          "Worker '" + worker + "' has left, and what it alone held will be computed again");
    }
  }

  private synchronized List<CompletableFuture<?>> repliesToWaitFor() {
    return System.nanoTime() - lastAskedAt > DESCRIBING.toNanos()
        ? List.of()
        : asked.values().stream().filter(reply -> !reply.isDone()).toList();
  }

  private void ask(String worker, String from) {
    try {
      admit(worker, from, backend.peers.describe(worker));
      backend.dispatcher.dispatch();
    } catch (NodeLostException | GooseException e) {
      Peers.LOG.log(
          e instanceof GooseException ? System.Logger.Level.WARNING : System.Logger.Level.DEBUG,
          "The worker at %s is not used: %s".formatted(worker, e.getMessage()));
    }
  }

  private synchronized void admit(String worker, String from, Messages.WorkerDescription offered) {
    if (from.equals(driver) && alive.stream().noneMatch(other -> other.address.equals(worker))) {
      alive.add(new RemoteWorker(backend, from, worker, ++admitted, offered));
    }
  }
}
