package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.ignite.OnRealMachines.AWKWARD;
import static dev.goose.ignite.OnRealMachines.QUICK_START;
import static dev.goose.ignite.OnRealMachines.await;
import static dev.goose.ignite.OnRealMachines.run;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.flow.Blueprint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Workers on a real Slurm. */
@ExtendWith(OnRealMachines.class)
class SlurmTest {
  private static final Slurm SHORT = Slurm.partition("short").javaOptions(QUICK_START);

  @Test
  void aRunWaitsOutTheQueueGrowsToItsLimitAndOutlivesACancelledWorker() throws Exception {
    Squares squares = new Squares();
    Slurm slurm =
        SHORT
            .upTo(2)
            .cores(1)
            .account("physics")
            .timeLimit(Duration.ofSeconds(3_541))
            .options("--comment=" + AWKWARD)
            .scratch(AWKWARD)
            .javaOptions("-Dawkward=" + AWKWARD)
            .keepIdle(Duration.ofSeconds(1));
    run("scontrol", "update", "PartitionName=short", "State=DOWN");
    try (Logged logged = new Logged();
        Goose goose = Squares.on(slurm)) {
      CompletableFuture<Integer> sum = squares.start(goose);
      logged.await("waiting in Slurm's partition 'short', for: PartitionDown");
      run("scontrol", "update", "PartitionName=short", "State=UP");

      squares.awaitWorkers(2, sum);
      List<String> live = run("squeue", "-h", "-t", "PD,R", "-o", "%i").lines().toList();
      assertThat(live).hasSize(2);
      String first = live.get(0);
      assertThat(run("squeue", "-h", "-j", first, "-o", "%a %l %c %m %k"))
          .isEqualTo("physics 1:00:00 1 1664M " + AWKWARD);
      assertThat(permissionsOf(runFolders().get(0))).isEqualTo("rwx------");
      assertThat(permissionsOf(runFolders().get(0).resolve("key.p12"))).isEqualTo("rw-------");

      run("scancel", first);
      squares.awaitWorkers(3, sum);
      assertThat(logged.text()).contains("Slurm job " + first + " has ended. It was cancelled.");
      squares.letGo();
      assertThat(sum.get()).isEqualTo(Squares.SUM);

      await("idle workers to be released", () -> jobs().isEmpty());
    }
    assertThat(runFolders()).isEmpty();
    OnRealMachines.assertNothingWasInjected();
  }

  @Test
  void aDriverThatIsKilledLeavesNoJobAndNoKey() throws Exception {
    Process driver =
        new ProcessBuilder(OnRealMachines.java(WaitingDriver.class))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    await("a job", () -> !jobs().isEmpty() || !driver.isAlive());
    assertThat(jobs()).hasSize(1);
    assertThat(runFolders()).hasSize(1);

    driver.destroyForcibly();

    await("an empty queue, and no key", () -> jobs().isEmpty() && runFolders().isEmpty());
  }

  @Test
  void aNodeWithoutJavaIsReportedAndNotTriedForEver() {
    try (Goose goose = Squares.on(SHORT.java(AWKWARD).cores(1))) {
      var failure = assertThrows(GooseException.class, () -> Squares.runAnything(goose));

      assertThat(failure).hasMessageThat().startsWith("No worker could be started.");
      assertThat(failure)
          .hasMessageThat()
          .containsMatch("Slurm job \\d+ never joined. It exited with code 78. It printed:");
      assertThat(failure).hasMessageThat().contains("localhost has no Java");
    }
    OnRealMachines.assertNothingWasInjected();
  }

  @Test
  void whatSlurmCanNeverGrantFailsWithItsReason() {
    assertThat(assertThrows(GooseException.class, () -> Squares.on(Slurm.partition("long"))))
        .hasMessageThat()
        .isEqualTo("Slurm has no partition 'long' with nodes. It has [short].");

    try (Goose goose = Squares.on(SHORT.timeLimit(Duration.ofHours(2)))) {
      assertThat(assertThrows(GooseException.class, () -> Squares.runAnything(goose)))
          .hasMessageThat()
          .contains("It can never start, for Slurm's reason PartitionTimeLimit");

      Blueprint.Builder<Object> pipeline = Blueprint.builder("Large");
      var wide = pipeline.task("wide").cpus(9).returns(in -> 1);
      var render = pipeline.task("render").gpus(1).returns(in -> 1);
      var flow = pipeline.build().bind();
      assertThat(assertThrows(GooseException.class, () -> goose.run(flow, wide)))
          .hasMessageThat()
          .containsMatch("task 'wide'. It needs cpus = 9.* at most cpus = 8");
      assertThat(assertThrows(GooseException.class, () -> goose.run(flow, render)))
          .hasMessageThat()
          .containsMatch("sbatch failed: .*gres");
    }
    await("an empty queue", () -> jobs().isEmpty());
  }

  private static List<String> jobs() {
    return run("squeue", "--noheader", "--format=%i").lines().toList();
  }

  private static List<Path> runFolders() {
    Path home = UserFolder.path();
    String[] names = home.toFile().list((parent, name) -> name.startsWith("slurm-"));
    return List.of(names).stream().map(home::resolve).toList();
  }

  private static String permissionsOf(Path file) throws Exception {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  /** Waits for ever for a job that is held in the queue. */
  static final class WaitingDriver {
    private WaitingDriver() {}

    public static void main(String[] args) {
      Squares.runAnything(Squares.on(SHORT.options("--hold")));
    }
  }
}
