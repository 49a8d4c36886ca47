package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.internal.execute.Executor;
import dev.goose.internal.execute.Pass;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * Runs flows on the workers of a cluster. It is the one line that differs from a local run:
 *
 * <pre>{@code
 * try (Goose goose = Goose.on(IgniteCluster.startLocal(2))) {
 *   goose.run(flow, MomentumGraph.REPORT);
 * }
 * }</pre>
 */
public final class IgniteCluster implements Executor {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration STARTING = Duration.ofMinutes(2);

  private final Driver driver;
  private final LocalWorkers local;

  private IgniteCluster(Driver driver, LocalWorkers local) {
    this.driver = driver;
    this.local = local;
  }

  /**
   * Joins the workers that {@code goose worker} has started, or will. A run that has no worker for
   * its tasks waits 30 seconds for one.
   *
   * @throws GooseException if this JVM lacks a flag, or none of the peers answers within that time
   */
  public static IgniteCluster connect(Network network) {
    return connect(network, PATIENCE);
  }

  /** As {@link #connect(Network)}, but waits this long for a peer or a worker. */
  public static IgniteCluster connect(Network network, Duration patience) {
    if (patience.isNegative()) {
      throw new IllegalArgumentException("The patience must not be negative, but is " + patience);
    }
    return new IgniteCluster(new Driver(network, false, patience), new LocalWorkers());
  }

  /**
   * Starts worker JVMs that share this machine's cores, for a trial. They take this JVM's heap size
   * and system properties, and each run's scratch folder. They end when this closes.
   *
   * @throws GooseException if this JVM lacks a flag, or a worker does not start
   */
  public static IgniteCluster startLocal(int workers) {
    if (workers < 1 || workers >= Network.PORTS_TRIED) {
      throw new IllegalArgumentException(
          "A trial has from 1 to " + (Network.PORTS_TRIED - 1) + " workers, not " + workers);
    }
    JvmFlags.check();
    Network network = LocalWorkers.privateNetwork();
    int slots = Math.max(1, Runtime.getRuntime().availableProcessors() / workers);
    LocalWorkers local = new LocalWorkers();
    try {
      for (int i = 1; i <= workers; i++) {
        local.start(
            LocalWorkers.class,
            List.of("worker-" + i, Integer.toString(network.port()), Integer.toString(slots)));
      }
      IgniteCluster cluster = new IgniteCluster(new Driver(network, true, PATIENCE), local);
      cluster.awaitLocal(workers);
      return cluster;
    } catch (RuntimeException e) {
      local.close();
      throw e;
    }
  }

  @Override
  public Cluster cluster() {
    Map<WorkerSpec, Integer> counts = new LinkedHashMap<>();
    for (WorkerSpec spec : workers()) {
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
    Dispatcher dispatcher = driver.dispatcher;
    return new Cluster(pools, dispatcher.overheadSeconds(), dispatcher.bytesPerSecond(), true);
  }

  /** Returns the workers, waiting a while for the first if there is none. */
  @Override
  public List<WorkerSpec> workers() {
    while (true) {
      List<WorkerSpec> specs = driver.members.stream().map(member -> member.spec).toList();
      if (!specs.isEmpty()) {
        return specs;
      }
      awaitWorkers(() -> false);
    }
  }

  @Override
  public void awaitWorkers(BooleanSupplier cancelled) {
    driver.awaitWorkers(cancelled);
  }

  @Override
  public void execute(Pass pass) {
    driver.dispatcher.execute(driver.session(pass).mission(pass));
  }

  @Override
  public Object fetch(Pass pass, Object handle) {
    return new Delivery(driver.session(pass).mission(pass)).fetch(handle);
  }

  @Override
  public void conclude(Pass pass) {
    driver.session(pass).conclude(pass);
  }

  /** Leaves the cluster, and ends the workers that {@link #startLocal} started. */
  @Override
  public void close() {
    try (driver) {
      local.close();
    }
  }

  @Override
  public String toString() {
    int workers = driver.members.size();
    return "an Ignite cluster of " + workers + (workers == 1 ? " worker" : " workers");
  }

  private void awaitLocal(int workers) {
    Thread caller = Thread.currentThread();
    Waiting.until(
        () -> driver.members.size() == workers || !local.areAllAlive() || caller.isInterrupted(),
        STARTING);
    if (driver.members.size() < workers) {
      driver.close();
      throw caller.isInterrupted()
          ? new CancellationException("Interrupted while waiting for workers")
          : new GooseException("A local worker did not start; its errors are above");
    }
  }
}
