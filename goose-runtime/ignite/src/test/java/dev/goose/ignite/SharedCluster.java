package dev.goose.ignite;

import dev.goose.execute.Executor;
import dev.goose.execute.Pass;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A cluster that outlives each Goose that uses it, since its JVMs take seconds to start. */
final class SharedCluster implements Executor {
  static final Path SCRATCH = Path.of("target", "scratch").toAbsolutePath();

  private static SharedCluster twoWorkers;

  final Network network = LocalWorkers.privateNetwork();
  final IgniteCluster cluster;
  final List<Process> processes = new ArrayList<>();

  SharedCluster(Duration patience) {
    cluster = IgniteCluster.connect(network, patience);
  }

  /** Returns two workers of two slots, one labelled "special". They end with this JVM. */
  static synchronized SharedCluster twoWorkers() {
    if (twoWorkers == null) {
      twoWorkers = new SharedCluster(IgniteCluster.DEFAULT_PATIENCE);
      twoWorkers.add(1, 2);
      twoWorkers.add(1, 2, "special");
      Runtime.getRuntime().addShutdownHook(new Thread(twoWorkers.cluster::close));
    }
    return twoWorkers;
  }

  void add(int workers, int slots, String... labels) {
    processes.addAll(cluster.addLocalWorkers(workers, slots, SCRATCH, labels));
  }

  /** Starts workers of one slot until this many are alive. */
  void topUp(int workers) {
    add(Math.max(0, workers - living().size()), 1);
  }

  List<Process> living() {
    return processes.stream().filter(Process::isAlive).toList();
  }

  void kill(Process worker) throws InterruptedException {
    worker.destroyForcibly().waitFor();
  }

  Process process(long pid) {
    return processes.stream().filter(process -> process.pid() == pid).findFirst().orElseThrow();
  }

  @Override
  public Cluster cluster() {
    return cluster.cluster();
  }

  @Override
  public List<WorkerSpec> workers() {
    return cluster.workers();
  }

  @Override
  public void execute(Pass pass) {
    cluster.execute(pass);
  }

  @Override
  public Object fetch(Pass pass, Object handle) {
    return cluster.fetch(pass, handle);
  }

  @Override
  public void conclude(Pass pass) {
    cluster.conclude(pass);
  }

  @Override
  public void close() {}
}
