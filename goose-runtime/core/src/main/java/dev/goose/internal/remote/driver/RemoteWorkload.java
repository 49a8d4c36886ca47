package dev.goose.internal.remote.driver;

import dev.goose.internal.dispatch.DemandBuilder;
import dev.goose.internal.dispatch.Pass;
import dev.goose.spi.Demand;
import dev.goose.spi.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Tells an executor what workers the runs could use, and which they can spare. Thread-safe. */
final class RemoteWorkload implements Workload {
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
    RemoteWorker worker;
    synchronized (backend.dispatcher) {
      worker = backend.workers.find(address);
      if (worker != null && isNeeded(worker)) {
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

  private boolean isNeeded(RemoteWorker worker) {
    // Until all of a gang's lanes have reported, the driver does not know what each has made.
    return worker.jobs.get() > 0
        || backend.dispatcher.running().stream().anyMatch(RemoteGang.Lane.class::isInstance)
        || backend.runs().stream().anyMatch(run -> run.needsValuesOn(worker));
  }
}
