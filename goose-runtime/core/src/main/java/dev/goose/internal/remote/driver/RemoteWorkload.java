package dev.goose.internal.remote.driver;

import dev.goose.internal.dispatch.DemandBuilder;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.spi.Demand;
import dev.goose.spi.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tells an executor what workers the runs could use, and which they can spare. Thread-safe. */
final class RemoteWorkload implements Workload {
  private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(100);

  /** What each caller that is waiting for a worker expects to use. */
  final Queue<Supplier<Demand>> waiting = new ConcurrentLinkedQueue<>();

  /** The passes that have begun and not ended. */
  final Queue<Pass> passes = new ConcurrentLinkedQueue<>();

  private final RemoteBackend backend;

  RemoteWorkload(RemoteBackend backend) {
    this.backend = backend;
  }

  @Override
  public Demand demand() {
    List<Demand.Group> groups = new ArrayList<>();
    waiting.forEach(expected -> groups.addAll(expected.get().groups()));
    for (Pass pass : passes) {
      var demand = new DemandBuilder(pass.culled().steps(), pass.context().typical().memoryBytes());
      synchronized (backend.dispatcher) {
        pass.scheduler().forEachCallOfReadyJobs(demand::add);
      }
      groups.addAll(demand.build().groups());
    }
    return new Demand(groups);
  }

  @Override
  public boolean release(String address) {
    return release(address, Set.of());
  }

  @Override
  public CompletableFuture<?> drain(String address) {
    RemoteWorker worker;
    synchronized (backend.dispatcher) {
      worker = backend.workers.find(address);
      if (worker == null) {
        backend.workers.retire(address);
        return CompletableFuture.completedFuture(null);
      }
      worker.draining = true;
    }
    return backend.threads.submit(() -> empty(worker));
  }

  private void empty(RemoteWorker worker) {
    Set<RemoteValue> givenUp = new HashSet<>();
    while (!release(worker.address, givenUp) && !Thread.currentThread().isInterrupted()) {
      takeBackCalls(worker);
      for (RemoteRun run : backend.runs()) {
        List<RemoteValue> values = unchangingValues(run, worker);
        values.removeAll(givenUp);
        save(run, worker, values, givenUp);
      }
      Waiting.pause(BETWEEN_ROUNDS);
    }
  }

  private boolean release(String address, Set<RemoteValue> givenUp) {
    RemoteWorker worker;
    synchronized (backend.dispatcher) {
      worker = backend.workers.find(address);
      if (worker != null && (isBusy(worker) || holdsValues(worker, givenUp))) {
        return false;
      }
      backend.workers.retire(address);
    }
    if (worker != null) {
      backend.runs().forEach(run -> run.endOn(worker));
      worker.markLost();
    }
    return true;
  }

  private boolean isBusy(RemoteWorker worker) {
    return worker.jobs.get() > 0 || jobs().anyMatch(job -> job.involves(worker));
  }

  private boolean holdsValues(RemoteWorker worker, Set<RemoteValue> givenUp) {
    return backend.runs().stream()
        .anyMatch(run -> run.valuesRestingOn(worker).anyMatch(value -> !givenUp.contains(value)));
  }

  /** Has a worker's fused jobs stop after the calls that they are making. */
  private void takeBackCalls(RemoteWorker worker) {
    synchronized (backend.dispatcher) {
      jobs()
          .filter(job -> job instanceof ScheduledRemoteJob && job.worker == worker)
          .forEach(RemoteJob::reclaim);
    }
  }

  /**
   * Returns the values that only a draining worker holds, but for those that its calls may be
   * changing, as a value's only reader may. It gets no more jobs, and those elsewhere change copies
   * of their own.
   */
  private List<RemoteValue> unchangingValues(RemoteRun run, RemoteWorker worker) {
    synchronized (backend.dispatcher) {
      // These are listed first, since a reclaim adds values before it says which are being read.
      List<RemoteValue> values = new ArrayList<>(run.valuesRestingOn(worker).toList());
      Set<RemoteValue> read = new HashSet<>();
      for (RemoteJob job : jobs().filter(each -> each.worker == worker).toList()) {
        List<Object> handles = job.reads();
        if (handles == null) {
          read.addAll(values);
        } else {
          handles.forEach(handle -> RemoteValue.forEachIn(handle, read::add));
        }
      }
      values.removeIf(
          value -> read.contains(value) && !run.latest().pass.context().isShared(value.port));
      return values;
    }
  }

  /** Copies values to the driver, and notes those that cannot be. */
  private void save(
      RemoteRun run, RemoteWorker worker, List<RemoteValue> values, Set<RemoteValue> givenUp) {
    if (values.isEmpty()) {
      return;
    }
    try {
      new ValueDownload(run.latest())
          .fetchFrom(worker, values, () -> !backend.runs().contains(run));
    } catch (RuntimeException | OutOfMemoryError e) {
      List<RemoteValue> left = values.stream().filter(value -> value.restsOn(worker)).toList();
      if (left.size() > 1 && e instanceof RuntimeException) {
        // One value that cannot travel must not cost the others.
        left.forEach(value -> save(run, worker, List.of(value), givenUp));
        return;
      }
      Peers.LOG.log(
          givenUp.isEmpty() ? System.Logger.Level.WARNING : System.Logger.Level.DEBUG,
          "Values on '%s' will be computed again, since the driver could not keep them: %s"
              .formatted(worker, e));
      givenUp.addAll(left);
    }
  }

  private Stream<RemoteJob> jobs() {
    return backend.dispatcher.running().stream()
        .filter(RemoteJob.class::isInstance)
        .map(RemoteJob.class::cast);
  }
}
