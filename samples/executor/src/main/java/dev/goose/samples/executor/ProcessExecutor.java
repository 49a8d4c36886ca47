package dev.goose.samples.executor;

import dev.goose.plan.WorkerSpec;
import dev.goose.spi.NodeFolder;
import dev.goose.spi.RemoteExecutor;
import dev.goose.spi.WorkerService;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs jobs in child JVMs. Only this user can open the folder of their sockets. */
public class ProcessExecutor extends SocketTransport implements RemoteExecutor {
  private final Map<String, Process> workers = new LinkedHashMap<>();
  private final NodeFolder folder;

  /** Starts some workers of two slots each, with their sockets in a folder that this closes. */
  public ProcessExecutor(int count, NodeFolder folder) throws IOException {
    super(folder.path().resolve("driver"));
    this.folder = folder;
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = WorkerService.classPathOf(ProcessExecutor.class);
    for (int i = 1; i <= count; i++) {
      String socket = folder.path().resolve("worker-" + i).toString();
      var command =
          new ProcessBuilder(java, "-cp", classPath, ProcessExecutor.class.getName(), socket);
      workers.put(socket, command.inheritIO().redirectInput(ProcessBuilder.Redirect.PIPE).start());
    }
  }

  /** Runs a worker at a socket's path until its standard input ends, as it does with the driver. */
  public static void main(String[] args) throws IOException {
    Path socket = Path.of(args[0]);
    long memory = Runtime.getRuntime().maxMemory();
    var spec =
        new WorkerSpec(socket.getFileName().toString(), 2, memory, 0, List.of(), 1, 1, false);
    var options = new WorkerService.Options(spec, socket.resolveSibling(""), Long.MAX_VALUE, true);
    var transport = new SocketTransport(socket);
    WorkerService service = WorkerService.start(transport, options);
    try (service;
        transport) {
      System.in.transferTo(OutputStream.nullOutputStream());
    }
    System.exit(0);
  }

  @Override
  public List<String> workers() {
    return workers.entrySet().stream()
        .filter(worker -> worker.getValue().isAlive() && Files.exists(Path.of(worker.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public void close() {
    workers.values().forEach(worker -> worker.destroyForcibly().onExit().join());
    super.close();
    folder.close();
  }
}
