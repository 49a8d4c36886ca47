package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a whole JVM can show: its heap, its environment and its death. */
@Timeout(180)
class ProcessTest {
  @TempDir Path folder;

  private final List<Process> children = new ArrayList<>();

  @AfterEach
  void endChildren() throws InterruptedException {
    for (Process child : children) {
      child.destroyForcibly().waitFor();
    }
  }

  @ParameterizedTest
  @CsvSource({"chain, 512m, 200", "loads, 512m, 200", "fold, 512m, 200", "million, 1g, 1000000"})
  void aLargeRunFitsASmallHeapWithAndWithoutHistory(String program, String heap, String result)
      throws Exception {
    Process child = start(program, Map.of(), "-Xmx" + heap);

    List<String> printed = child.inputReader(UTF_8).lines().toList();

    assertThat(errors()).isEmpty();
    assertThat(printed).containsExactly(result, result);
  }

  @Test
  void theEnvironmentPrintsThePlanAndTheProfileOfAnyProgram() throws Exception {
    assertThat(start("hello", Map.of("GOOSE_EXPLAIN", "1", "GOOSE_PROFILE", "0")).waitFor())
        .isEqualTo(0);
    assertThat(errors()).contains("1 job: hello");
    assertThat(errors()).doesNotContain("share");

    assertThat(start("hello", Map.of("GOOSE_PROFILE", "1")).waitFor()).isEqualTo(0);
    assertThat(errors()).containsMatch("(?m)^hello .* 100.0% +1$");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Process.destroy runs no shutdown hooks there")
  void aSignalEndsAStuckRunAndCleansUp() throws Exception {
    Process child = start("stuck", Map.of());
    BufferedReader printed = child.inputReader(UTF_8);
    assertThat(printed.readLine()).isEqualTo("started");

    child.toHandle().destroy();

    assertThat(printed.lines().toList()).containsExactly("closed");
    assertThat(child.waitFor()).isNotEqualTo(0);
    assertThat(Fixtures.filesIn(scratch())).isEmpty();
  }

  @Test
  void theNextRunClearsAKilledRunsFilesButNotALiveOnes() throws Exception {
    Process killed = start("stuck", Map.of());
    Process alive = start("stuck", Map.of());
    assertThat(killed.inputReader(UTF_8).readLine()).isEqualTo("started");
    assertThat(alive.inputReader(UTF_8).readLine()).isEqualTo("started");
    killed.destroyForcibly().waitFor();
    assertThat(Fixtures.dataFilesIn(scratch())).hasSize(2);

    assertThat(start("hello", Map.of()).waitFor()).isEqualTo(0);

    assertThat(Fixtures.dataFilesIn(scratch())).hasSize(1);
    for (Path file : Fixtures.filesIn(scratch())) {
      assertThat(file.toString()).contains("goose-run-" + alive.pid() + "-");
    }
  }

  private Process start(String program, Map<String, String> environment, String... options)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(List.of(options));
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(ChildPrograms.class.getName(), program));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(folder.resolve("errors").toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("GOOSE_"));
    builder.environment().putAll(environment);
    Process child = builder.start();
    children.add(child);
    return child;
  }

  private String errors() throws IOException {
    return Files.readString(folder.resolve("errors"));
  }

  private Path scratch() {
    return folder.resolve(".goose/scratch");
  }
}
