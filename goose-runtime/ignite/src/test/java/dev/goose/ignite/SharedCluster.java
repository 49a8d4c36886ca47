package dev.goose.ignite;

import dev.goose.plan.WorkerSpec;
import dev.goose.spi.RemoteExecutor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/**
 * A cluster that outlives each Goose that uses it, since its JVMs take seconds to start. Unlike a
 * trial's, its workers are sent their jars, and are dropped if they fall silent.
 */
final class SharedCluster implements RemoteExecutor {
  static final Path SCRATCH = Path.of("target", "scratch").toAbsolutePath();

  private static SharedCluster twoWorkers;

  final Network network = LocalWorkers.privateNetwork();
  final IgniteCluster cluster;
  final List<Process> processes = new ArrayList<>();

  private final LocalWorkers jvms = new LocalWorkers(1);

  SharedCluster(Duration patience) {
    cluster = IgniteCluster.connect(network, patience);
  }

  /** Runs a worker, given its name, the port to join and its labels. It has two slots and a GPU. */
  public static void main(String[] args) {
    List<String> labels = List.of(args).subList(2, args.length);
    var spec = new WorkerSpec(args[0], 2, 1L << 30, 1, labels, 1, 1, false);
    var options = new Worker.Options(spec, SCRATCH, Long.MAX_VALUE);
    LaunchedWorker.serve(() -> Worker.start(above(Integer.parseInt(args[1])), options), true);
  }

  /** Returns the network of a node that listens just above the port that it joins. */
  static Network above(int port) {
    return new Network(Network.LOOPBACK, port + 1, List.of(Network.LOOPBACK + ":" + port), null);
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
    int before = living().size();
    // Otherwise one that has died could be counted in place of one that has yet to join.
    await(() -> workers().size() <= before);
    while (living().size() < workers) {
      start();
    }
    await(() -> workers().size() == living().size());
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

  void stop() {
    try (cluster) {
      jvms.close();
    }
  }

  @Override
  public List<String> workers() {
    return cluster.workers();
  }

  @Override
  public String address() {
    return cluster.address();
  }

  @Override
  public void serve(UnaryOperator<byte[]> responder) {
    cluster.serve(responder);
  }

  @Override
  public CompletableFuture<byte[]> send(String address, byte[] request) {
    return cluster.send(address, request);
  }

  @Override
  public void close() {}

  private void await(BooleanSupplier known) {
    if (!Polling.until(known, Duration.ofMinutes(2))) {
      throw new AssertionError("The workers are not those of " + cluster);
    }
  }

  private void start(String... labels) {
    List<String> arguments = new ArrayList<>();
    arguments.add("worker-" + (processes.size() + 1));
    arguments.add(Integer.toString(network.port()));
    arguments.addAll(List.of(labels));
    processes.add(jvms.start(SharedCluster.class, arguments));
  }
}
