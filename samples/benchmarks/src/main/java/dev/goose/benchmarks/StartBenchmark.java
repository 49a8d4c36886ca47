package dev.goose.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.Goose;
import dev.goose.ignite.IgniteCluster;
import dev.goose.ignite.Network;
import dev.goose.ignite.Worker;
import dev.goose.plan.WorkerSpec;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Times what a new program waits for on a cluster: a trial's first result, and the first run of a
 * stencil on two workers that are already running. Each figure is from a JVM of its own.
 */
public final class StartBenchmark {
  private static final int WORKERS = 2;
  private static final int PROGRAMS = 6;
  private static final int PORT = 27_500;
  private static final GraphsBenchmark.Graph STENCIL = GraphsBenchmark.stencil(1_024, 1_000);

  private StartBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    switch (args.length == 0 ? "" : args[0]) {
      case "trial" -> runTrial();
      case "driver" -> runDriver();
      case "worker" -> runWorker();
      default -> compare();
    }
  }

  private static void compare() throws IOException, InterruptedException {
    printInTurn("From the JVM's start to a trial's first result", "trial");
    List<Process> workers = new ArrayList<>();
    for (int i = 0; i < WORKERS; i++) {
      Process worker =
          new ProcessBuilder(command("worker"))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      workers.add(worker);
      System.out.println(worker.inputReader(UTF_8).readLine());
    }
    printInTurn("A new program's first run on running workers", "driver");
    for (Process worker : workers) {
      worker.getOutputStream().close();
      worker.waitFor();
    }
    DistributedPeers.time(List.of(STENCIL.forPeers()))
        .forEach((peer, times) -> System.out.printf("%s: %.2f s%n", peer, times.get(0).first()));
  }

  private static void printInTurn(String title, String role)
      throws IOException, InterruptedException {
    List<String> seconds = new ArrayList<>();
    for (int program = 0; program < PROGRAMS; program++) {
      seconds.add("%.2f".formatted(DistributedPeers.figuresFrom(command(role))[0]));
    }
    System.out.println(title + ", in turn: " + String.join(", ", seconds) + " s");
  }

  private static List<String> command(String role) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-cp", System.getProperty("java.class.path"), StartBenchmark.class.getName(), role));
    return command;
  }

  private static void runTrial() {
    try (Goose goose = Goose.on(IgniteCluster.startLocal(WORKERS))) {
      goose.run(GraphsBenchmark.blueprintOf(GraphsBenchmark.stencil(1, 0)).bind());
      System.out.println(ManagementFactory.getRuntimeMXBean().getUptime() / 1e3);
    }
  }

  private static void runDriver() {
    try (Goose goose = Goose.on(IgniteCluster.connect(Network.loopback(PORT)))) {
      long start = System.nanoTime();
      goose.run(GraphsBenchmark.blueprintOf(STENCIL).bind());
      System.out.println((System.nanoTime() - start) / 1e9);
    }
  }

  /** Runs a worker of one slot until its standard input ends. */
  private static void runWorker() throws IOException {
    Path scratch = Files.createTempDirectory("goose-worker");
    var options = new Worker.Options(WorkerSpec.universal(1), scratch, Long.MAX_VALUE);
    Worker worker = Worker.start(Network.loopback(PORT), options);
    try (worker) {
      System.out.println("A worker is ready");
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }
}
