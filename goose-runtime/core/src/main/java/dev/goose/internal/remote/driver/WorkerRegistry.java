package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.graph.Needs;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.spi.Demand;
import dev.goose.spi.NodeLostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The workers that a driver can use, which follow its executor's list. Thread-safe. */
final class WorkerRegistry {
  /**
   * How long a pass waits to hear from a new worker, and when one that did not answer is asked
   * again.
   */
  private static final Duration INQUIRY_TIME = Duration.ofSeconds(2);

  private record Inquiry(CompletableFuture<?> reply, long sentAt, boolean first) {
    boolean isOld() {
      return System.nanoTime() - sentAt > INQUIRY_TIME.toNanos();
    }
  }

  /** However short the patience, a worker has this long to answer unless asking it has failed. */
  private static final Duration LEAST_TIME_TO_ANSWER = Duration.ofSeconds(30);

  /** Since when a listed worker has not been admitted, and why asking it last failed. */
  private record Silence(long since, @Nullable String fault) {
    boolean outlasts(Duration patience) {
      long nanos = System.nanoTime() - since;
      return Duration.ofNanos(nanos).compareTo(patience) > 0
          && (fault != null || nanos > LEAST_TIME_TO_ANSWER.toNanos());
    }
  }

  /** The workers that have described themselves, and have not been lost since. */
  final List<RemoteWorker> alive = new CopyOnWriteArrayList<>();

  private final RemoteBackend backend;

  /** For each listed address, the latest request that it describe itself. */
  private final Map<String, Inquiry> asked = new HashMap<>();

  /** The listed addresses that the executor has been told it can stop. */
  private final Set<String> retired = ConcurrentHashMap.newKeySet();

  private final Map<String, Silence> silent = new ConcurrentHashMap<>();

  private String driver = "";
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
      silent.clear();
    }
    List<String> listed = backend.executor.workers();
    if (!retired.isEmpty()) {
      retired.retainAll(listed);
      listed = listed.stream().filter(worker -> !retired.contains(worker)).toList();
    }
    asked.keySet().retainAll(Set.copyOf(listed));
    silent.keySet().retainAll(asked.keySet());
    alive.stream().filter(worker -> !asked.containsKey(worker.address)).forEach(this::drop);
    Set<String> known = alive.stream().map(worker -> worker.address).collect(Collectors.toSet());
    for (String worker : listed) {
      Inquiry last = asked.get(worker);
      if (!known.contains(worker) && (last == null || (last.reply().isDone() && last.isOld()))) {
        boolean first = last == null;
        silent.putIfAbsent(worker, new Silence(System.nanoTime(), null));
        CompletableFuture<?> reply = backend.threads.submit(() -> ask(worker, address, first));
        asked.put(worker, new Inquiry(reply, System.nanoTime(), first));
      }
    }
  }

  /**
   * Returns the workers, once there is one. If more are sure to come, it waits until each of some
   * needs fits one.
   *
   * @throws GooseException if none comes within the executor's patience
   */
  List<RemoteWorker> await(Set<Needs> needs, Supplier<Demand> expected, BooleanSupplier cancelled) {
    Duration patience = backend.executor.patience();
    for (long start = System.nanoTime(); ; ) {
      refresh();
      List<CompletableFuture<?>> replies = repliesToWaitFor();
      List<RemoteWorker> workers = List.copyOf(alive);
      boolean coming = !holdAll(workers, needs) && areComing(expected.get(), start);
      if (replies.isEmpty() && !workers.isEmpty() && !coming) {
        return workers;
      } else if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
        throw new CancellationException("Cancelled while waiting for a worker");
      } else if (!replies.isEmpty()) {
        Waiting.within(Waiting.POLL, replies);
      } else if (coming || Duration.ofNanos(System.nanoTime() - start).compareTo(patience) < 0) {
        Waiting.pause(Waiting.POLL);
      } else {
        throw new GooseException(
            "No worker joined within %s s. %s"
                .formatted(patience.toSeconds(), backend.executor.adviceWithoutWorkers())
                .strip());
      }
    }
  }

  /**
   * Returns whether the executor will provide workers for a run that has none to use. The caller
   * must not hold the dispatcher's lock.
   *
   * @param waitingSince when the run began to wait, by {@link System#nanoTime}
   * @throws GooseException if it will not, or if one that it has provided does not answer
   */
  boolean areComing(Demand demand, long waitingSince) {
    Set<Needs> needs =
        demand.groups().stream().map(Demand.Group::needs).collect(Collectors.toSet());
    if (!backend.executor.expectsWorkersFor(needs)) {
      return false;
    }
    Duration patience = backend.executor.patience();
    if (Duration.ofNanos(System.nanoTime() - waitingSince).compareTo(patience) > 0) {
      silent.forEach(
          (worker, silence) -> {
            if (silence.outlasts(patience)) {
              throw new GooseException(
                  "%s has joined, but has not answered within %s s. %s"
                      .formatted(
                          backend.executor.describe(worker),
                          patience.toSeconds(),
                          Objects.requireNonNullElse(
                              silence.fault(), "Is its port for data open?")));
            }
          });
    }
    return true;
  }

  /** Uses a worker no more. Whatever it alone held is lost. */
  void drop(RemoteWorker worker) {
    worker.markLost();
    if (alive.remove(worker) && !backend.runs().isEmpty()) {
      Peers.LOG.log(
          System.Logger.Level.WARNING,
          "Worker '" + worker + "' has left, and what it alone held will be computed again");
    }
  }

  /** Returns the worker at an address, if it is in use. */
  @Nullable RemoteWorker find(String address) {
    return alive.stream().filter(worker -> worker.address.equals(address)).findAny().orElse(null);
  }

  /** Gives the worker at an address no more jobs. The caller holds the dispatcher's lock. */
  void retire(String address) {
    RemoteWorker worker = find(address);
    if (worker != null) {
      worker.draining = true;
      alive.remove(worker);
    }
    retired.add(address);
  }

  private static boolean holdAll(List<RemoteWorker> workers, Set<Needs> needs) {
    return !workers.isEmpty()
        && needs.stream().allMatch(each -> workers.stream().anyMatch(one -> one.spec.fits(each)));
  }

  private synchronized List<CompletableFuture<?>> repliesToWaitFor() {
    return asked.values().stream()
        .filter(inquiry -> inquiry.first() && !inquiry.isOld() && !inquiry.reply().isDone())
        .<CompletableFuture<?>>map(Inquiry::reply)
        .toList();
  }

  private void ask(String worker, String from, boolean first) {
    try {
      admit(worker, from, backend.peers.describe(worker));
      backend.dispatcher.dispatch();
    } catch (NodeLostException | RuntimeException e) {
      String fault = e instanceof GooseException ? e.getMessage() : e.toString();
      silent.computeIfPresent(worker, (same, old) -> new Silence(old.since(), fault));
      Peers.LOG.log(
          first && e instanceof RuntimeException
              ? System.Logger.Level.WARNING
              : System.Logger.Level.DEBUG,
          "The worker at %s is not used: %s".formatted(worker, fault));
    }
  }

  private synchronized void admit(String worker, String from, Messages.WorkerDescription offered) {
    if (from.equals(driver) && find(worker) == null && !retired.contains(worker)) {
      alive.add(new RemoteWorker(backend, from, worker, ++admitted, offered));
      silent.remove(worker);
    }
  }
}
