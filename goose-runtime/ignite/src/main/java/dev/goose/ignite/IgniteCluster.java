package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.graph.Needs;
import dev.goose.spi.Departure;
import dev.goose.spi.RemoteExecutor;
import dev.goose.spi.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.ignite.cluster.ClusterNode;
import org.jspecify.annotations.Nullable;

/**
 * Runs flows on the workers of a cluster. It is the one line that differs from a local run:
 *
 * <pre>{@code
 * try (Goose goose = Goose.on(IgniteCluster.startLocal(2))) {
 *   goose.run(flow, MomentumGraph.REPORT);
 * }
 * }</pre>
 */
public final class IgniteCluster implements RemoteExecutor {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration STARTING = Duration.ofMinutes(2);

  private final DriverNode driver;
  private final Duration patience;
  private final Departures departures;

  /** Null if the workers are started by hand. */
  private final @Nullable Supervisor supervisor;

  private IgniteCluster(
      Network network, boolean trial, Duration patience, @Nullable Supervisor supervisor) {
    this.patience = patience;
    this.supervisor = supervisor;
    departures = new Departures(id -> supervisor == null ? null : supervisor.endingOf(id));
    driver = new DriverNode(network, trial, patience, this::note);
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
    return new IgniteCluster(network, false, patience, null);
  }

  /**
   * Starts worker JVMs that share this machine's cores, for a trial. They take this JVM's heap size
   * and system properties, and each run's scratch folder. One that dies is replaced, and all end
   * when this closes.
   *
   * @throws GooseException if this JVM lacks a flag, or a worker does not start
   */
  public static IgniteCluster startLocal(int workers) {
    if (workers < 1 || workers >= Network.PORTS_TRIED) {
      throw new IllegalArgumentException(
          "A trial has from 1 to " + (Network.PORTS_TRIED - 1) + " workers, not " + workers);
    }
    JvmFlags.check();
    Supervisor supervisor = Supervisor.ofAll(new LocalWorkers(workers));
    try {
      IgniteCluster cluster = new IgniteCluster(supervisor.network(), true, PATIENCE, supervisor);
      cluster.awaitLocal(workers, supervisor);
      return cluster;
    } catch (RuntimeException e) {
      supervisor.close();
      throw e;
    }
  }

  /**
   * Starts workers on {@link Slurm} or over {@link Ssh}, as runs come to need them. A run begins
   * with the first that joins, however long that takes. Workers that are lost are replaced, idle
   * ones are released, and all end when this closes or its JVM dies.
   *
   * @throws GooseException if this JVM lacks a flag, or {@code sinfo} or {@code ssh} refuses
   */
  public static IgniteCluster launch(Machines<?> machines) {
    JvmFlags.check();
    Supervisor supervisor = Supervisor.onDemand(machines.open(), machines.options.keepIdle);
    try {
      return new IgniteCluster(supervisor.network(), false, PATIENCE, supervisor);
    } catch (RuntimeException e) {
      supervisor.close();
      throw e;
    }
  }

  @Override
  public List<String> workers() {
    List<String> joined = driver.workers();
    return supervisor == null
        ? joined
        : joined.stream().filter(supervisor.members::mayUse).toList();
  }

  @Override
  public String address() {
    return driver.address();
  }

  @Override
  public void serve(UnaryOperator<byte[]> responder) {
    driver.responder = responder;
  }

  @Override
  public CompletableFuture<byte[]> send(String address, byte[] request) {
    return driver.send(address, request);
  }

  @Override
  public Departure departureOf(String worker) {
    return departures.await(worker);
  }

  @Override
  public void follow(Workload workload) {
    if (supervisor != null) {
      supervisor.follow(workload);
    }
  }

  @Override
  public boolean expectsWorkersFor(Set<Needs> needs) {
    return supervisor != null && supervisor.expectsWorkersFor(needs);
  }

  @Override
  public String describe(String worker) {
    return supervisor == null
        ? RemoteExecutor.super.describe(worker)
        : supervisor.members.describe(worker);
  }

  @Override
  public String adviceOnNeeds() {
    return supervisor != null && supervisor.isOnDemand()
        ? Scaling.ADVICE
        : RemoteExecutor.super.adviceOnNeeds();
  }

  @Override
  public Duration patience() {
    return patience;
  }

  @Override
  public String adviceWithoutWorkers() {
    return driver.advice();
  }

  /** Leaves the cluster, and ends the workers that it started. */
  @Override
  public void close() {
    try (driver) {
      if (supervisor != null) {
        supervisor.close();
      }
    }
  }

  @Override
  public String toString() {
    int workers = workers().size();
    return "an Ignite cluster of " + workers + (workers == 1 ? " worker" : " workers");
  }

  private void note(ClusterNode node, int event) {
    departures.note(node, event);
    if (supervisor != null) {
      supervisor.members.note(node, event);
    }
  }

  private void awaitLocal(int workers, Supervisor local) {
    Thread caller = Thread.currentThread();
    Polling.until(
        () -> workers().size() == workers || local.hasFailed() || caller.isInterrupted(), STARTING);
    if (workers().size() < workers) {
      driver.close();
      throw caller.isInterrupted()
          ? new CancellationException("Interrupted while waiting for workers")
          : new GooseException("A local worker did not start; its errors are above");
    }
  }
}
