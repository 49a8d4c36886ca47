package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Probe;
import dev.goose.flow.Blueprint;
import dev.goose.plan.WorkerSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** How nodes find a cluster, and what becomes of one who leaves. */
@Timeout(180)
class MembershipTest {
  @TempDir Path folder;

  @Test
  void aDeadDriversFilesAreFreed() throws Exception {
    List<String> command = javaCommand(JvmFlags.required(), OtherDriver.class);
    command.add(Integer.toString(SharedCluster.twoWorkers().network.port()));
    Process driver =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(driver.inputReader(UTF_8).readLine()).isEqualTo("ready");
      assertThat(Fixtures.dataFilesIn(SharedCluster.SCRATCH)).contains("orphan");
    } finally {
      driver.destroyForcibly().waitFor();
    }
    for (int wait = 0;
        wait < 600 && Fixtures.dataFilesIn(SharedCluster.SCRATCH).contains("orphan");
        wait++) {
      Thread.sleep(100);
    }
    assertThat(Fixtures.dataFilesIn(SharedCluster.SCRATCH)).doesNotContain("orphan");
  }

  @Test
  void aNodeWaitsForItsPeerAndADriverFindsAWorkerThatWasRestarted() throws Exception {
    Network first = LocalWorkers.privateNetwork();
    Network later = SharedCluster.above(first.port());
    var spec = new WorkerSpec("only", 1, 0, 0, List.of(), 1, 1, false);
    var options = new Worker.Options(spec, folder, Long.MAX_VALUE);
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Late");
    var answer = pipeline.task("answer").returns(in -> 42);
    var flow = pipeline.build().bind();

    assertThat(
            assertThrows(GooseException.class, () -> IgniteCluster.connect(later, Duration.ZERO)))
        .hasMessageThat()
        .contains("no node answered");
    var joining = CompletableFuture.supplyAsync(() -> IgniteCluster.connect(later));
    Worker worker = Worker.start(first, options);
    IgniteCluster cluster = joining.get();
    try (Goose goose = Fixtures.builder(folder).executor(cluster).build()) {
      try (worker) {
        assertThat(goose.run(flow, answer)).isEqualTo(42);
      }
      // It names only itself, so it starts a cluster that the driver is not in.
      Worker restarted = Worker.start(first, options);
      try (restarted) {
        assertThat(goose.run(flow, answer)).isEqualTo(42);
      }
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGSTOP")
  void aPausedDriverIsToldWhyItsRunFailedAndRejoinsButATrialGoesOn() throws Exception {
    Probe probe = Probe.in(folder);
    List<Process> drivers = new ArrayList<>();
    try {
      for (int port : List.of(SharedCluster.twoWorkers().network.port(), 0)) {
        List<String> command = javaCommand(JvmFlags.required(), PausedDriver.class);
        command.addAll(1, List.of("-Xmx300m", "-Dflavour=salt and vinegar"));
        command.addAll(List.of(Integer.toString(port), probe.folder().toString()));
        drivers.add(
            new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start());
      }
      assertThat(Polling.until(() -> probe.lines("waiting").size() == 2, Duration.ofMinutes(1)))
          .isTrue();
      signal("STOP", drivers);
      // Its file goes when the workers drop it. The trial has been silent just as long.
      String file = "of-" + drivers.get(0).pid();
      assertThat(
              Polling.until(
                  () -> !Fixtures.dataFilesIn(SharedCluster.SCRATCH).contains(file),
                  Duration.ofMinutes(1)))
          .isTrue();
      assertThat(Fixtures.dataFilesIn(folder.resolve("chosen")))
          .containsExactly("of-" + drivers.get(1).pid());
      probe.log("go");
      signal("CONT", drivers);

      List<String> dropped = drivers.get(0).inputReader(UTF_8).lines().toList();
      assertThat(dropped).hasSize(2);
      assertThat(dropped.get(0)).contains("the cluster dropped this driver");
      assertThat(dropped.get(1)).isEqualTo("salt and vinegar false");
      assertThat(drivers.get(1).inputReader(UTF_8).lines().toList())
          .containsExactly("salt and vinegar true", "salt and vinegar true");
    } finally {
      drivers.forEach(Process::destroyForcibly);
    }
  }

  @Test
  void aMissingJvmFlagIsNamed() throws Exception {
    List<String> command =
        javaCommand(JvmFlags.required().subList(1, JvmFlags.required().size()), OtherDriver.class);
    command.add(Integer.toString(LocalWorkers.privateNetwork().port()));
    Process driver =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    driver.getOutputStream().close();

    assertThat(new String(driver.getInputStream().readAllBytes(), UTF_8))
        .contains("export JDK_JAVA_OPTIONS='" + JvmFlags.required().get(0) + "'");
  }

  private static void signal(String name, List<Process> processes) throws Exception {
    for (Process process : processes) {
      String command = "kill -" + name + " " + process.pid();
      assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isEqualTo(0);
    }
  }

  private static List<String> javaCommand(List<String> flags, Class<?> main) {
    List<String> command = new ArrayList<>(List.of(JvmFlags.tool("java")));
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    return command;
  }
}
