package dev.goose.ignite;

import dev.goose.internal.execute.Executor;
import dev.goose.internal.execute.Pass;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * A cluster that outlives each Goose that uses it, since its JVMs take seconds to start. Unlike a
 * trial's, its workers are sent their jars, and are dropped if they fall silent.
 */
final class SharedCluster implements Executor {
  static final Path SCRATCH = Path.of("target", "scratch").toAbsolutePath();

  private static SharedCluster twoWorkers;

  final Network network = LocalWorkers.privateNetwork();
  final IgniteCluster cluster;
  final List<Process> processes = new ArrayList<>();

  private final LocalWorkers jvms = new LocalWorkers();
  private volatile Runnable beforeConcluding = () -> {};

  SharedCluster(Duration patience) {
    cluster = IgniteCluster.connect(network, patience);
  }

  /** Runs a worker, given its name, the port to join and its labels. It has two slots and a GPU. */
  public static void main(String[] args) throws IOException {
    List<String> labels = List.of(args).subList(2, args.length);
    var spec = new WorkerSpec(args[0], 2, 1L << 30, 1, labels, 1, 1, false);
    LocalWorkers.serve(
        LocalWorkers.around(Integer.parseInt(args[1]), 1),
        new Worker.Options(spec, SCRATCH, Long.MAX_VALUE),
        false);
  }

  /** Returns two workers of two slots, one labelled "special". They end with this JVM. */
  static synchronized SharedCluster twoWorkers() {
    if (twoWorkers == null) {
      twoWorkers = new SharedCluster(IgniteCluster.PATIENCE);
      twoWorkers.start();
      twoWorkers.start("special");
      twoWorkers.topUp(2);
      Runtime.getRuntime().addShutdownHook(new Thread(twoWorkers::stop));
    }
    return twoWorkers;
  }

  /** Starts workers until this many are alive, and waits for those alone to be known. */
  void topUp(int workers) {
    while (living().size() < workers) {
      start();
    }
    List<String> names =
        living().stream().map(each -> "worker-" + (processes.indexOf(each) + 1)).sorted().toList();
    BooleanSupplier known =
        () ->
            !cluster.toString().contains(" 0 ")
                && workers().stream().map(WorkerSpec::name).sorted().toList().equals(names);
    if (!Waiting.until(known, Duration.ofMinutes(2))) {
      throw new AssertionError("The workers did not join " + cluster);
    }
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

  SharedCluster beforeConcluding(Runnable action) {
    beforeConcluding = action;
    return this;
  }

  void stop() {
    try (cluster) {
      jvms.close();
    }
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
  public void awaitWorkers(BooleanSupplier cancelled) {
    cluster.awaitWorkers(cancelled);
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
    beforeConcluding.run();
    cluster.conclude(pass);
  }

  @Override
  public void close() {}

  private void start(String... labels) {
    List<String> arguments = new ArrayList<>();
    arguments.add("worker-" + (processes.size() + 1));
    arguments.add(Integer.toString(network.port()));
    arguments.addAll(List.of(labels));
    processes.add(jvms.start(SharedCluster.class, arguments));
  }
}
