package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.WorkerService;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/**
 * Worker JVMs on this machine. Each ends when its standard input does, so none outlives its driver.
 */
final class LocalWorkers implements AutoCloseable {
  static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));

  private static final Duration STOPPING = Duration.ofSeconds(5);

  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final Path userFolder = UserFolder.path();
  private final ClassArchive classes = new ClassArchive(userFolder);
  private boolean closed;

  /** Returns a network whose one peer is a port that is free now, for a driver to take. */
  static Network privateNetwork() {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return around(Math.min(probe.getLocalPort(), 65_534 - Network.PORTS_TRIED), 0);
    } catch (IOException e) {
      throw new GooseException("Could not find a free port on loopback: " + e, e);
    }
  }

  /** Returns the network of a node that listens some ports above the one that it joins. */
  static Network around(int port, int above) {
    return new Network(
        Network.LOOPBACK, port + above, List.of(Network.LOOPBACK + ":" + port), null);
  }

  /** Runs one worker of a trial, given its name, its driver's port and folder, and its slots. */
  public static void main(String[] args) throws IOException {
    long memory = Runtime.getRuntime().maxMemory();
    var spec =
        new WorkerSpec(args[0], Integer.parseInt(args[3]), memory, 0, List.of(), 1, 1, false);
    Network near = around(Integer.parseInt(args[1]), 1);
    serve(
        new Network(near.host(), near.port(), near.peers(), UserKey.in(Path.of(args[2]))),
        new Worker.Options(spec, TEMPORARY, Long.MAX_VALUE),
        true);
  }

  /** Runs a worker until standard input ends, which may be before its driver ever listens. */
  static void serve(Network network, Worker.Options options, boolean trial) throws IOException {
    CompletableFuture<Worker> worker = new CompletableFuture<>();
    Thread starter =
        new Thread(
            () -> {
              worker.complete(new Worker(network, options, trial));
              worker.join().stopped.join();
            });
    starter.setUncaughtExceptionHandler(
        (thread, fault) -> {
          Node.LOG.log(System.Logger.Level.ERROR, "A local worker could not go on", fault);
          System.exit(1);
        });
    starter.start();
    System.in.transferTo(OutputStream.nullOutputStream());
    if (worker.isDone()) {
      worker.join().close();
    }
    System.exit(0);
  }

  /** Starts a JVM like this one, on a main class. */
  Process start(Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(JvmFlags.tool("java"));
    command.addAll(JvmFlags.inherited());
    command.addAll(classes.flags(WorkerService.classPathOf(main)));
    command.add(main.getName());
    command.addAll(arguments);
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectOutput(ProcessBuilder.Redirect.INHERIT)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      processes.add(process);
      return process;
    } catch (IOException e) {
      throw new GooseException("Could not start a local worker: " + e, e);
    }
  }

  /** Starts a trial's workers, which share this machine's cores and join the driver's port. */
  void startTrial(int workers, int port, Predicate<Process> hasJoined) {
    UserKey.in(userFolder); // Made here, so that each worker need not.
    int slots = Math.max(1, Runtime.getRuntime().availableProcessors() / workers);
    for (int i = 1; i <= workers; i++) {
      keepRunning(List.of("worker-" + i, "" + port, "" + userFolder, "" + slots), hasJoined);
    }
  }

  /**
   * Starts a trial's worker, and another whenever it dies. One that never joined is not replaced,
   * since the next would fail in the same way.
   */
  private synchronized void keepRunning(List<String> arguments, Predicate<Process> hasJoined) {
    if (!closed) {
      var unused =
          start(LocalWorkers.class, arguments)
              .onExit()
              .thenAccept(
                  ended -> {
                    if (hasJoined.test(ended)) {
                      keepRunning(arguments, hasJoined);
                    }
                  });
    }
  }

  /** Returns the exit code of a process, if it is one of these and has ended. */
  Optional<Integer> exitCodeOf(long pid) {
    return processes.stream()
        .filter(process -> process.pid() == pid && !process.isAlive())
        .map(Process::exitValue)
        .findFirst();
  }

  boolean isEmpty() {
    return processes.isEmpty();
  }

  boolean areAllAlive() {
    return processes.stream().allMatch(Process::isAlive);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    for (Process process : processes) {
      try {
        process.getOutputStream().close();
      } catch (IOException e) {
        // It has already gone.
      }
    }
    Polling.until(() -> processes.stream().noneMatch(Process::isAlive), STOPPING);
    processes.forEach(Process::destroyForcibly);
    classes.close();
  }
}
