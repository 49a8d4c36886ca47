package dev.goose.internal.remote.driver;

import dev.goose.graph.Needs;
import dev.goose.internal.dispatch.Backend;
import dev.goose.internal.dispatch.Dispatcher;
import dev.goose.internal.dispatch.OverheadEstimate;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.dispatch.ThreadCache;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.internal.schedule.Lookahead;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Demand;
import dev.goose.spi.RemoteExecutor;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Runs passes on the workers of a {@link RemoteExecutor}. Thread-safe. */
public final class RemoteBackend implements Backend {
  private static final double LEAST_OVERHEAD_SECONDS = 1e-4;
  private static final double FIRST_GUESS_BYTES_PER_SECOND = 125e6;

  /** Runs whatever waits for another node. */
  final ThreadCache threads = new ThreadCache("goose-driver");

  final Dispatcher dispatcher = new Dispatcher();
  final RemoteExecutor executor;
  final Peers peers;
  final WorkerRegistry workers;

  private final Map<RunContext, RemoteRun> runs = new ConcurrentHashMap<>();
  private final RemoteWorkload workload = new RemoteWorkload(this);
  private final OverheadEstimate overhead;
  private volatile double bytesPerSecond = FIRST_GUESS_BYTES_PER_SECOND;

  public RemoteBackend(RemoteExecutor executor) {
    this.executor = executor;
    double guess = Math.max(LEAST_OVERHEAD_SECONDS, executor.expectedOverhead().toNanos() / 1e9);
    overhead = new OverheadEstimate(guess, LEAST_OVERHEAD_SECONDS);
    peers = new Peers(executor);
    workers = new WorkerRegistry(this);
    executor.serve(RemoteRun::answer);
    executor.follow(workload);
  }

  @Override
  public Cluster cluster(List<WorkerSpec> specs) {
    Map<WorkerSpec, Integer> counts = new LinkedHashMap<>();
    for (WorkerSpec spec : specs) {
      var kind =
          new WorkerSpec(
              "worker",
              spec.cores(),
              spec.memory(),
              spec.gpus(),
              spec.labels(),
              spec.speed(),
              spec.price(),
              false);
      counts.merge(kind, 1, Integer::sum);
    }
    List<Cluster.Pool> pools =
        counts.entrySet().stream()
            .limit(Cluster.MAX_POOLS)
            .map(kind -> new Cluster.Pool(kind.getKey(), kind.getValue()))
            .toList();
    synchronized (this) {
      return new Cluster(pools, overhead.seconds(), bytesPerSecond, true);
    }
  }

  @Override
  public List<WorkerSpec> awaitWorkers(
      Set<Needs> needs, Supplier<Demand> expected, BooleanSupplier cancelled) {
    workload.waiting.add(expected);
    try {
      return workers.await(needs, expected, cancelled).stream().map(worker -> worker.spec).toList();
    } finally {
      workload.waiting.remove(expected);
    }
  }

  @Override
  public String adviceOnNeeds() {
    return executor.adviceOnNeeds();
  }

  @Override
  public void execute(Pass pass) {
    workload.passes.add(pass);
    RemoteRun run = runs.computeIfAbsent(pass.run(), unused -> new RemoteRun(this, pass));
    dispatcher.execute(run.begin(pass), () -> false);
  }

  @Override
  public Object fetch(Pass pass, Object handle) {
    return new OutputDownload(Objects.requireNonNull(runs.get(pass.run())).latest()).fetch(handle);
  }

  @Override
  public void endPass(Pass pass) {
    workload.passes.remove(pass);
    RemoteRun run = runs.get(pass.run());
    if (run != null) {
      run.end(pass);
    }
  }

  @Override
  public void closeRun(RunContext context) {
    RemoteRun run = runs.remove(context);
    if (run != null) {
      run.close();
    }
  }

  @Override
  public void close() {
    try (threads) {
      executor.close();
    }
  }

  double overheadSeconds() {
    return overhead.seconds();
  }

  double bytesPerSecond() {
    return bytesPerSecond;
  }

  Collection<RemoteRun> runs() {
    return runs.values();
  }

  /** Returns what it costs for one job of a gang to pass a small value to another worker. */
  long messageNanos() {
    return (long) (overhead.seconds() * 1e9 / 2);
  }

  /**
   * Learns the overhead from what each member of a gang cost, since a run of gangs has no single
   * jobs to time. That includes waiting for others, so it can only show the overhead to be less.
   */
  synchronized void measureGang(long memberNanos) {
    double roundTrip = memberNanos / Lookahead.SHARE_OF_A_ROUND_TRIP;
    if (roundTrip < overhead.seconds() * 1e9) {
      overhead.observe((long) roundTrip);
    }
  }

  /**
   * Learns the overhead and the bandwidth from one request.
   *
   * @param roundTripNanos negative if it had many jobs, and so says little of what one costs
   */
  synchronized void measure(long roundTripNanos, JobMessages.Timing timing) {
    if (roundTripNanos >= 0) {
      overhead.observe(roundTripNanos - timing.busyNanos());
    }
    if (timing.fetchedBytes() >= Messages.CHUNK) {
      double before = bytesPerSecond;
      bytesPerSecond = (before + timing.fetchedBytes() / (timing.fetchNanos() / 1e9)) / 2;
    }
  }
}
