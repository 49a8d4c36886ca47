package dev.goose.cli;

import dev.goose.ignite.Network;
import dev.goose.ignite.Worker;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.plan.WorkerSpec;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code goose worker}: joins a cluster and runs its jobs until stopped. */
@Command(name = "worker", description = "Runs jobs for the drivers of a cluster.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class WorkerCommand implements Callable<Integer> {
  private static final String PASSWORD = "GOOSE_TLS_PASSWORD";

  @Spec private CommandSpec command;

  @Option(names = "--name", description = "What reports call it. Default: its host and process id.")
  private @Nullable String name;

  @Option(names = "--slots", description = "Tasks to run at once. Default: the number of cores.")
  private int slots = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "For tasks that declare memory. Default: the heap's limit.")
  private @Nullable String memory;

  @Option(names = "--gpus", description = "For tasks that declare GPUs. Default: none.")
  private int gpus;

  @Option(
      names = "--label",
      split = ",",
      paramLabel = "LABEL",
      description = "What tasks may require.")
  private List<String> labels = new ArrayList<>();

  @Option(
      names = "--scratch",
      paramLabel = "DIR",
      description = "Where it keeps files. Default: ${DEFAULT-VALUE}.")
  private Path scratch = Path.of(".goose", "scratch");

  @Option(
      names = "--storage-budget",
      paramLabel = "SIZE",
      description = "What its files should stay under. Default: no limit.")
  private @Nullable String budget;

  @Option(names = "--host", description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
  private String host = Network.LOOPBACK;

  @Option(names = "--port", description = "The first port to try. Default: ${DEFAULT-VALUE}.")
  private int port = Network.DEFAULT_PORT;

  @Option(
      names = "--join",
      split = ",",
      paramLabel = "HOST:PORT",
      description = "Nodes to join, for which it waits. Default: those on its own host and ports.")
  private List<String> peers = new ArrayList<>();

  @Option(
      names = "--key-store",
      paramLabel = "FILE",
      description =
          "Its PKCS#12 key, whose password is read from "
              + PASSWORD
              + ". Default, on loopback only: the user's own, in ~/.goose/cluster.")
  private @Nullable Path keyStore;

  @Option(
      names = "--trust-store",
      paramLabel = "FILE",
      description = "The certificates that it trusts. Default: those in the key store.")
  private @Nullable Path trustStore;

  @Override
  public Integer call() throws InterruptedException {
    Network network = new Network(host, port, peers, tls());
    var spec =
        new WorkerSpec(
            name == null ? host + "-" + ProcessHandle.current().pid() : name,
            slots,
            memory == null ? Runtime.getRuntime().maxMemory() : Quantities.parseBytes(memory),
            gpus,
            labels,
            1,
            1,
            false);
    long bytes = budget == null ? StorageOptions.UNLIMITED : Quantities.parseBytes(budget);
    PrintWriter out = command.commandLine().getOut();
    if (!peers.isEmpty()) {
      out.printf("Waiting for %s%n", String.join(" or ", peers)).flush();
    }
    Worker worker = Worker.start(network, new Worker.Options(spec, scratch, bytes));
    Runtime.getRuntime().addShutdownHook(new Thread(worker::close, "goose-exit"));
    out.printf("Worker %s is ready, with %d slot%s%n", spec.name(), slots, slots == 1 ? "" : "s")
        .flush();
    worker.awaitStop();
    return 0;
  }

  private Network.@Nullable Tls tls() {
    if (keyStore == null) {
      if (trustStore != null) {
        throw new IllegalArgumentException("--trust-store needs --key-store too");
      }
      return null;
    }
    String password = System.getenv(PASSWORD);
    if (password == null) {
      throw new IllegalArgumentException("set " + PASSWORD + " to the password of " + keyStore);
    }
    return new Network.Tls(keyStore, trustStore == null ? keyStore : trustStore, password);
  }
}
