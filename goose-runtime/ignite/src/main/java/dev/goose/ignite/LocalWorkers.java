package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Departure;
import dev.goose.spi.WorkerService;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Starts worker JVMs that share this machine's cores. Each ends when its standard input does, so
 * none outlives its driver.
 */
final class LocalWorkers implements Launcher {
  static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));

  private static final Duration STOPPING = Duration.ofSeconds(5);

  /** A JVM that prints on the driver's console. */
  private record Jvm(String name, Process process) implements WorkerProcess {
    @Override
    public @Nullable Departure ending() {
      return process.isAlive() ? null : Departures.exited(process.exitValue());
    }

    @Override
    public String lastOutput() {
      return "";
    }

    @Override
    public void stop() {
      process.destroyForcibly();
    }

    @Override
    public String toString() {
      return "Worker '" + name + "'";
    }
  }

  private final int workers;
  private final Network network = privateNetwork();
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final Path userFolder = UserFolder.path();
  private final Network.Tls key = UserKey.in(userFolder);
  private final ClassArchive classes = new ClassArchive(userFolder);

  LocalWorkers(int workers) {
    this.workers = workers;
  }

  /** Returns a network whose one peer is a port that is free now, for a driver to take. */
  static Network privateNetwork() {
    try {
      return DriverAddress.on(InetAddress.getAllByName(Network.LOOPBACK)[0], null, null);
    } catch (IOException e) {
      throw new GooseException("Could not find a free port on loopback: " + e, e);
    }
  }

  /** Ends a process's standard input, which stops a worker. */
  static void endInput(Process process) {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // It has already gone.
    }
  }

  @Override
  public Network network() {
    return network;
  }

  @Override
  public int places() {
    return workers;
  }

  @Override
  public WorkerSpec largest() {
    int cores = Math.max(1, Runtime.getRuntime().availableProcessors() / workers);
    return Launcher.spec(cores, Runtime.getRuntime().maxMemory(), 0, List.of());
  }

  @Override
  public WorkerSpec sizeFor(Shortage shortage) {
    return largest();
  }

  @Override
  public WorkerProcess start(int place, String id, WorkerSpec size) {
    String name = "worker-" + (place + 1);
    LaunchOptions options = new LaunchOptions();
    options.cores = size.cores();
    var ticket =
        WorkerTicket.of(WorkerTicket.Kind.TRIAL, id, network, key.keyStore().toString(), options);
    Process process = start(LaunchedWorker.class, List.of(name));
    try {
      process.getOutputStream().write(ticket.toBytes());
      process.getOutputStream().flush();
    } catch (IOException e) {
      // It has already gone, and has printed why.
    }
    return new Jvm(name, process);
  }

  /** Starts a JVM like this one, on a main class. */
  Process start(Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(JvmFlags.tool("java"));
    command.addAll(JvmFlags.inherited());
    command.addAll(classes.flags(WorkerService.classPathOf(main)));
    command.add(main.getName());
    command.addAll(arguments);
    Process process =
        Command.start(
            new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT));
    processes.add(process);
    return process;
  }

  @Override
  public void close() {
    processes.forEach(LocalWorkers::endInput);
    Polling.until(() -> processes.stream().noneMatch(Process::isAlive), STOPPING);
    processes.forEach(Process::destroyForcibly);
    classes.close();
  }
}
