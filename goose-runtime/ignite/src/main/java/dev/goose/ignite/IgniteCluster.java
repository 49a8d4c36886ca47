package dev.goose.ignite;

import dev.goose.execute.Executor;
import dev.goose.execute.Pass;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import dev.goose.schedule.Gathered;
import dev.goose.schedule.Handle;
import dev.goose.schedule.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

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
  /** How long a run waits for a worker, when it has none that can do its work. */
  public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);

  private static final Duration STARTING = Duration.ofMinutes(2);
  private static final Path SCRATCH = Path.of(System.getProperty("java.io.tmpdir"));

  private final Network network;
  private final Driver driver;
  private final Dispatcher dispatcher;
  private final Duration patience;
  private final LocalWorkers local = new LocalWorkers();

  private IgniteCluster(Network network, Duration patience) {
    this.network = network;
    this.patience = patience;
    driver = new Driver(network, SCRATCH);
    dispatcher = new Dispatcher(driver, patience);
    driver.watch(() -> driver.threads.execute(dispatcher::dispatch));
  }

  /** Joins the workers that {@code goose worker} has started, or will. */
  public static IgniteCluster connect(Network network) {
    return connect(network, DEFAULT_PATIENCE);
  }

  /** As {@link #connect(Network)}, with runs that wait this long for a worker before they fail. */
  public static IgniteCluster connect(Network network, Duration patience) {
    return new IgniteCluster(network, patience);
  }

  /** Starts worker JVMs that share this machine's cores, for a trial. They end when this closes. */
  public static IgniteCluster startLocal(int workers) {
    if (workers < 1 || workers >= Network.PORTS_TRIED) {
      throw new IllegalArgumentException(
          "A trial has from 1 to " + (Network.PORTS_TRIED - 1) + " workers, not " + workers);
    }
    IgniteCluster cluster = connect(LocalWorkers.privateNetwork());
    try {
      int slots = Math.max(1, Runtime.getRuntime().availableProcessors() / workers);
      cluster.addLocalWorkers(workers, slots, Path.of(".goose", "scratch"));
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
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
    return new Cluster(pools, dispatcher.overheadSeconds(), dispatcher.bytesPerSecond(), true);
  }

  /** Returns the workers, waiting a while for the first if there is none. */
  @Override
  public List<WorkerSpec> workers() {
    await(names -> !names.isEmpty(), patience);
    List<WorkerSpec> specs = driver.members().stream().map(member -> member.spec).toList();
    if (specs.isEmpty()) {
      throw new IllegalStateException(
          "No worker joined within %s s at %s. Start one with: goose worker"
              .formatted(patience.toSeconds(), network.peers()));
    }
    return specs;
  }

  @Override
  public void execute(Pass pass) {
    dispatcher.execute(pass);
  }

  @Override
  public Object fetch(Pass pass, Object handle) {
    Session session = driver.session(pass);
    List<Remote> wanted = new ArrayList<>();
    Remote.forEachIn(handle, wanted::add);
    wanted.removeIf(Remote::isDelivered);
    try {
      while (!wanted.isEmpty() && !pass.verdict().isReached()) {
        new Recovery(session, pass, dispatcher).recover(wanted);
        fetch(session, pass, wanted);
        wanted.removeIf(Remote::isDelivered);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      pass.verdict().end(new Verdict.Cancelled());
    }
    return wanted.isEmpty() ? localised(handle) : Handle.of(null);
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
    return "an Ignite cluster of " + driver.members().size() + " workers";
  }

  /** Starts more worker JVMs, and returns them once they have joined. */
  List<Process> addLocalWorkers(int workers, int slots, Path scratch, String... labels) {
    Map<String, Process> started = local.start(network, workers, slots, scratch, List.of(labels));
    long end = System.nanoTime() + STARTING.toNanos();
    while (!await(names -> names.containsAll(started.keySet()), Duration.ofMillis(200))) {
      if (!started.values().stream().allMatch(Process::isAlive) || end - System.nanoTime() < 0) {
        throw new IllegalStateException("A local worker did not start; its errors are above");
      }
    }
    return List.copyOf(started.values());
  }

  private static void fetch(Session session, Pass pass, List<Remote> wanted) {
    Map<Messages.Stored, Remote> remotes = new LinkedHashMap<>();
    wanted.forEach(remote -> remotes.put(remote.locate(), remote));
    Fetcher.Receiver receiver =
        (stored, name, value, files, bytes) -> {
          Remote remote = Objects.requireNonNull(remotes.get(stored));
          remote.deliver(pass.handleOf(remote.port, value, files));
        };
    for (Messages.Stored missing : session.fetcher.fetch(remotes.keySet(), receiver)) {
      Objects.requireNonNull(remotes.get(missing)).lose(missing.id());
    }
  }

  private static Object localised(Object handle) {
    if (handle instanceof Gathered gathered) {
      Object[] cells = gathered.cells().stream().map(IgniteCluster::localised).toArray();
      return Gathered.of(gathered.axes(), cells, gathered.hasOutcomes());
    }
    return handle instanceof Remote remote ? remote.takeDelivered() : handle;
  }

  private boolean await(Predicate<List<String>> names, Duration time) {
    try {
      return driver.awaitMembers(names, time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting for workers");
    }
  }
}
