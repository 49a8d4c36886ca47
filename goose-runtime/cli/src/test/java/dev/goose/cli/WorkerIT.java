package dev.goose.cli;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Goose;
import dev.goose.Results;
import dev.goose.TaskFailedException;
import dev.goose.flow.Blueprint;
import dev.goose.ignite.IgniteCluster;
import dev.goose.ignite.Network;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The packaged worker, which has none of this test's classes until they are shipped. */
@Timeout(120)
class WorkerIT {
  @TempDir Path folder;

  private record Answer(long pid) {}

  @Test
  void runsADriversTasksWithWhatItWasToldItHas() throws Exception {
    int port = freePort();
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Shipped");
    var answer =
        pipeline
            .task("answer")
            .gpus(1)
            .requires("cuda")
            .returns(in -> new Answer(ProcessHandle.current().pid()));

    Process worker =
        worker(
            "--port",
            Integer.toString(port),
            "--name",
            "big",
            "--slots",
            "3",
            "--gpus",
            "1",
            "--label",
            "cuda");
    try {
      assertThat(
              worker
                  .inputReader(UTF_8)
                  .lines()
                  .filter(line -> line.startsWith("Worker"))
                  .findFirst())
          .hasValue("Worker big is ready, with 3 slots");
      Network network =
          new Network(Network.LOOPBACK, port, List.of(Network.LOOPBACK + ":" + port), null);
      try (Goose goose =
          Goose.builder().withoutHistory().executor(IgniteCluster.connect(network)).build()) {
        Results<Object> results = goose.run(pipeline.build().bind());

        assertThat(results.get(answer)).isEqualTo(new Answer(worker.pid()));
        assertThat(results.report().timeline().spans().get(0).worker()).isEqualTo("big");
      }
    } finally {
      worker.destroyForcibly().waitFor();
    }
  }

  @Test
  void aTaskThatCallsExitEndsItsWorkerAndHangsNoRun() throws Exception {
    int port = freePort();
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Exits");
    var exit =
        pipeline
            .task("exit")
            .performs(
                in -> {
                  System.exit(3);
                  return null;
                });

    Process worker = worker("--port", Integer.toString(port));
    try {
      assertThat(worker.inputReader(UTF_8).lines().anyMatch(line -> line.contains("is ready")))
          .isTrue();
      IgniteCluster cluster = IgniteCluster.connect(Network.loopback(port));
      try (Goose goose = Goose.builder().withoutHistory().executor(cluster).build()) {
        var flow = pipeline.build().bind();

        assertThat(assertThrows(TaskFailedException.class, () -> goose.run(flow, exit)).task())
            .isEqualTo("exit");
        assertThat(worker.waitFor()).isEqualTo(3);
      }
    } finally {
      worker.destroyForcibly().waitFor();
    }
  }

  @Test
  void refusesAnotherAddressWithoutTls() throws Exception {
    Process worker = worker("--host", "0.0.0.0");

    assertThat(new String(worker.getInputStream().readAllBytes(), UTF_8))
        .contains("needs mutual TLS");
    assertThat(worker.waitFor()).isEqualTo(1);
  }

  private static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return Math.min(probe.getLocalPort(), 65_000);
    }
  }

  private Process worker(String... options) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-jar",
                Path.of("target", "goose.jar").toAbsolutePath().toString(),
                "worker"));
    command.addAll(List.of(options));
    return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
  }
}
