package dev.goose.internal.remote.driver;

import dev.goose.internal.dispatch.DemandBuilder;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.spi.Demand;
import dev.goose.spi.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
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
    return release(address, true);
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
    boolean saving = true;
    while (!release(worker.address, saving) && !Thread.currentThread().isInterrupted()) {
      takeBackCalls(worker);
      saving = saving && saveValues(worker);
      Waiting.pause(BETWEEN_ROUNDS);
    }
  }

  private boolean release(String address, boolean keepingValues) {
    RemoteWorker worker;
    synchronized (backend.dispatcher) {
      worker = backend.workers.find(address);
      if (worker != null && (isBusy(worker) || (keepingValues && holdsValues(worker)))) {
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

  private boolean holdsValues(RemoteWorker worker) {
    return backend.runs().stream()
        .anyMatch(run -> run.valuesRestingOn(worker).findAny().isPresent());
  }

  /** Has a worker's fused jobs stop after the calls that they are making. */
  private void takeBackCalls(RemoteWorker worker) {
    synchronized (backend.dispatcher) {
      jobs()
          .filter(job -> job instanceof ScheduledRemoteJob && job.worker == worker)
          .forEach(RemoteJob::reclaim);
    }
  }

  /** Copies to the driver what only a worker holds, and returns whether it could. */
  private boolean saveValues(RemoteWorker worker) {
    try {
      for (RemoteRun run : backend.runs()) {
        List<RemoteValue> values = run.valuesRestingOn(worker).toList();
        if (!values.isEmpty()) {
          new ValueDownload(run.latest()).fetch(values, () -> !backend.runs().contains(run));
        }
      }
      return true;
    } catch (RuntimeException | OutOfMemoryError e) {
      Peers.LOG.log(
          System.Logger.Level.WARNING,
          "The values on '%s' will be computed again, since the driver could not keep them: %s"
              .formatted(worker, e));
      return false;
    }
  }

  private Stream<RemoteJob> jobs() {
    return backend.dispatcher.running().stream()
        .filter(RemoteJob.class::isInstance)
        .map(RemoteJob.class::cast);
  }
}
