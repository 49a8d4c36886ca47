package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.ignite.OnRealMachines.AWKWARD;
import static dev.goose.ignite.OnRealMachines.QUICK_START;
import static dev.goose.ignite.OnRealMachines.await;
import static dev.goose.ignite.OnRealMachines.run;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Goose;
import dev.goose.GooseException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Workers on another host, through a real sshd. */
@ExtendWith(OnRealMachines.class)
class SshTest {
  private static final String FOLDER_ON_HOST = "/run/far home/.goose/cluster";

  @Test
  void aHostGetsOneCopyOfGooseAndItsWorkerIsReplacedAndEndsWithTheDriver() throws Exception {
    Squares squares = new Squares();
    Path java = Path.of("java " + AWKWARD).toAbsolutePath();
    Files.createSymbolicLink(java, Path.of(JvmFlags.tool("java")));
    Path scratch = Path.of("scratch " + AWKWARD).toAbsolutePath();
    Ssh ssh = hosts("stranger", "far").java(java.toString()).scratch(scratch.toString()).cores(1);
    long second;
    try (Logged logged = new Logged();
        Goose goose = Squares.on(ssh)) {
      CompletableFuture<Integer> sum = squares.start(goose);
      long first = squares.awaitWorkers(1, sum).get(0);
      assertThat(logged.text()).containsMatch("(?s)stranger never joined.*verification failed");
      List<String> copied = listing(FOLDER_ON_HOST, "%m %i %f");
      assertThat(copied).hasSize(2);
      assertThat(copied.get(0)).startsWith("700 ");
      assertThat(copied.get(1)).matches("600 \\d+ goose-worker-.*\\.jar");
      assertThat(listing(scratch.toString(), "%m %f")).contains("600 key.p12");

      ProcessHandle.of(first).orElseThrow().destroyForcibly();
      second = squares.awaitWorkers(2, sum).get(1);
      assertThat(logged.text()).contains("The worker on far has ended. It exited with code 137.");
      assertThat(listing(FOLDER_ON_HOST, "%m %i %f")).isEqualTo(copied);
      squares.letGo();
      assertThat(sum.get()).isEqualTo(Squares.SUM);
    }
    await("the worker to end", () -> ProcessHandle.of(second).isEmpty());
    assertThat(listing(scratch.toString(), "%f")).doesNotContain("key.p12");
    OnRealMachines.assertNothingWasInjected();
  }

  @Test
  void aHostThatCannotReachTheDriverSaysSo() {
    assertThat(failureOn(hosts("far").driverAddress(Network.LOOPBACK)))
        .containsMatch("(?s)The worker on far never joined.*cannot reach the driver at 127.0.0.1:");
  }

  @Test
  void aHostWithAnotherReleaseOfJavaSaysWhich() throws Exception {
    Path java = Path.of("old-java").toAbsolutePath();
    Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"11.0.2\" 2019-01-15' >&2\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();

    assertThat(failureOn(hosts("far").java("./old-java")))
        .contains(
            "has no Java %d, which is the driver's release. './old-java' is Java 11.0.2."
                .formatted(Runtime.version().feature()));
  }

  private static Ssh hosts(String... names) {
    return Ssh.hosts(names).options("-F", "/run/ssh/config").javaOptions(QUICK_START);
  }

  private static String failureOn(Ssh ssh) {
    try (Goose goose = Squares.on(ssh)) {
      return assertThrows(GooseException.class, () -> Squares.runAnything(goose)).getMessage();
    }
  }

  private static List<String> listing(String folder, String format) {
    return run("find", folder, "-ignore_readdir_race", "-printf", format + "\n").lines().toList();
  }
}
