package dev.goose.ignite;

import dev.goose.plan.WorkerSpec;
import dev.goose.storage.StorageOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Worker JVMs on this machine. Each ends when its standard input does, so none outlives its driver.
 */
final class LocalWorkers {
  private static final long STOPPING_SECONDS = 5;

  private final List<Process> processes = new ArrayList<>();

  /** Returns a network on ports that are free now, so that a trial meets no other cluster. */
  static Network privateNetwork() {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = Math.min(probe.getLocalPort(), 65_535 - Network.PORTS_TRIED);
      return new Network(Network.LOOPBACK, port, List.of(Network.LOOPBACK + ":" + port), null);
    } catch (IOException e) {
      throw new UncheckedIOException("Could not find a free port on loopback", e);
    }
  }

  /** Runs one worker: its name, port, peer, slots and scratch folder, then its labels. */
  public static void main(String[] args) throws IOException {
    List<String> labels = List.of(args).subList(5, args.length);
    long memory = Runtime.getRuntime().maxMemory();
    var spec = new WorkerSpec(args[0], Integer.parseInt(args[3]), memory, 0, labels, 1, 1, false);
    var network = new Network(Network.LOOPBACK, Integer.parseInt(args[1]), List.of(args[2]), null);
    var options = new Worker.Options(spec, Path.of(args[4]), StorageOptions.UNLIMITED);
    Worker worker = Worker.start(network, options);
    try (worker) {
      System.in.transferTo(OutputStream.nullOutputStream());
    }
    System.exit(0);
  }

  /** Starts some workers, and returns them by name. */
  synchronized Map<String, Process> start(
      Network network, int workers, int slots, Path scratch, List<String> labels) {
    Map<String, Process> started = new LinkedHashMap<>();
    for (int i = 0; i < workers; i++) {
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(JvmFlags.all());

      command.addAll(
          List.of("-cp", System.getProperty("java.class.path"), LocalWorkers.class.getName()));
      String name = "worker-" + (processes.size() + 1);
      command.add(name);
      command.addAll(
          List.of(
              Integer.toString(network.port()),
              network.peers().get(0),
              Integer.toString(slots),
              scratch.toString()));
      command.addAll(labels);
      try {
        started.put(
            name,
            new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
      } catch (IOException e) {
        throw new UncheckedIOException("Could not start a local worker", e);
      }
      processes.add(started.get(name));
    }
    return started;
  }

  synchronized void close() {
    try {
      for (Process process : processes) {
        process.getOutputStream().close();
      }
      for (Process process : processes) {
        process.waitFor(STOPPING_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException e) {
      // It has already gone.
    } finally {
      processes.forEach(Process::destroyForcibly);
    }
  }
}
