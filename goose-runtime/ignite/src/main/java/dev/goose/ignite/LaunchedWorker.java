package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.ignite.WorkerTicket.Kind;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.NodeFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLSocket;

/**
 * The program of a worker that a {@link Launcher} starts. It takes its name as an argument and a
 * {@link WorkerTicket} on standard input, and never outlives its driver.
 */
final class LaunchedWorker {
  /** The exit code of a worker that could not start or go on, and has printed why. */
  static final int FAILED_EXIT = 78;

  private static final Duration CONNECTING = Duration.ofSeconds(30);

  private LaunchedWorker() {}

  public static void main(String[] args) throws IOException {
    WorkerTicket ticket = WorkerTicket.read(System.in);
    serve(() -> join(args[0], ticket), ticket.kind() != Kind.SLURM);
  }

  /**
   * Runs a worker until it stops, and then ends the JVM.
   *
   * @param piped whether to stop when standard input ends, which may be before the worker has
   *     joined
   */
  static void serve(Callable<Worker> joining, boolean piped) {
    CompletableFuture<Worker> worker = new CompletableFuture<>();
    CompletableFuture<Void> ended = new CompletableFuture<>();
    Command.inBackground(
        () -> {
          try {
            worker.complete(joining.call());
            worker.join().awaitStop();
            ended.complete(null);
          } catch (Exception | Error e) {
            ended.completeExceptionally(e);
          }
        });
    if (piped) {
      Command.inBackground(
          () -> {
            awaitEndOfInput();
            ended.complete(null);
          });
    }
    int code = 0;
    try {
      ended.join();
      if (worker.isDone()) {
        worker.join().close();
      }
    } catch (CompletionException e) {
      code = FAILED_EXIT;
      if (e.getCause() instanceof GooseException known) {
        System.err.println(known.getMessage());
      } else {
        Node.LOG.log(System.Logger.Level.ERROR, "A worker could not go on", e.getCause());
      }
    }
    System.exit(code);
  }

  private static Worker join(String name, WorkerTicket ticket) throws IOException {
    Runtime jvm = Runtime.getRuntime();
    var spec =
        new WorkerSpec(
            name,
            ticket.cores() > 0 ? ticket.cores() : jvm.availableProcessors(),
            ticket.memory() > 0 ? ticket.memory() : jvm.maxMemory(),
            ticket.gpus(),
            ticket.labels(),
            1,
            1,
            false);
    boolean trial = ticket.kind() == Kind.TRIAL;
    Path scratch = trial ? LocalWorkers.TEMPORARY : scratchOf(ticket);
    Network.Tls key = UserKey.at(keyFile(ticket, scratch));
    // A trial's driver is still starting, and may not be listening yet.
    InetAddress own = trial ? InetAddress.getByName(ticket.driverHost()) : reachDriver(ticket, key);
    int port =
        trial
            ? ticket.driverPort() + 1
            : ticket.firstPort() > 0 ? ticket.firstPort() : DriverAddress.freePort(own, null);
    var network =
        new Network(
            own.getHostAddress(),
            port,
            List.of(Network.address(ticket.driverHost(), ticket.driverPort())),
            key);
    var options = new Worker.Options(spec, scratch, Long.MAX_VALUE);
    Worker worker = new Worker(network, options, trial, ticket.id());
    if (!trial) {
      // It says goodbye on SIGTERM, so that the driver need not wait out its silence.
      jvm.addShutdownHook(new Thread(worker::close, "goose-exit"));
    }
    return worker;
  }

  /**
   * Returns the address of this machine from which the driver can be reached. Ignite would try for
   * long, and not say what failed.
   */
  private static InetAddress reachDriver(WorkerTicket ticket, Network.Tls key) {
    try (var socket =
        (SSLSocket) NodeSettings.tls(key).create().getSocketFactory().createSocket()) {
      var driver = new InetSocketAddress(ticket.driverHost(), ticket.driverPort());
      socket.connect(driver, (int) CONNECTING.toMillis());
      socket.setSoTimeout((int) CONNECTING.toMillis());
      socket.startHandshake(); // Otherwise the driver would warn of a stranger.
      return socket.getLocalAddress();
    } catch (IOException e) {
      throw new GooseException(
          "This machine cannot reach the driver at %s: %s. Name an address that it can reach with driverAddress(), or ports that a firewall lets through with port()."
              .formatted(Network.address(ticket.driverHost(), ticket.driverPort()), e.getMessage()),
          e);
    }
  }

  private static Path scratchOf(WorkerTicket ticket) {
    String named = ticket.scratch().isEmpty() ? System.getenv("TMPDIR") : ticket.scratch();
    return named == null || named.isEmpty() ? LocalWorkers.TEMPORARY : Path.of(named);
  }

  /** Ignite reads a key only from a file, so one that was sent is kept until this JVM ends. */
  private static Path keyFile(WorkerTicket ticket, Path scratch) throws IOException {
    if (ticket.kind() != Kind.SSH) {
      return Path.of(ticket.key());
    }
    NodeFolder folder = NodeFolder.in(scratch);
    Runtime.getRuntime().addShutdownHook(new Thread(folder::close, "goose-exit"));
    Path file = Files.createFile(folder.path().resolve("key.p12"));
    UserFolder.makePrivate(file);
    return Files.write(file, Base64.getDecoder().decode(ticket.key()));
  }

  private static void awaitEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      // That ends it too.
    }
  }
}
