package dev.goose.cli;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.cost.CostAnnotator;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.graph.Graph;
import dev.goose.optimise.json.Catalogue;
import dev.goose.optimise.json.Plugin;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar as a user would. */
class GooseJarIT {
  private static final String JAR = Path.of("target/goose.jar").toAbsolutePath().toString();

  @TempDir Path folder;

  /** What a user's own jar might add. */
  public static final class Extension implements Plugin, CostAnnotator {
    @Override
    public void register(Catalogue catalogue) {
      catalogue.pass(
          "serial",
          options ->
              (graph, cluster) -> graph.toBuilder().build(Graph.Kind.FUSED, graph.members()));
    }

    @Override
    public Estimator lookUp(Collection<String> tasks) {
      return call -> Cost.of(Cost.Dimension.TIME, 100);
    }
  }

  @Test
  void plansAFile() throws Exception {
    Files.writeString(folder.resolve("g.json"), PlanningCommandsTest.GRAPH);
    assertThat(java(0, "-jar", JAR, "optimise", "g.json")).contains("3 tasks: 2 jobs");
    assertThat(java(0, "-jar", JAR, "--version")).containsMatch("goose \\d");
  }

  @Test
  void aLocalStoreLoadsNothingOfHttp() throws Exception {
    String loaded =
        java(0, "-verbose:class", "-jar", JAR, "stats", "show", "--store=jdbc:sqlite::memory:");

    assertThat(loaded).contains("dev.goose.internal.history.store.JdbcStore");
    assertThat(loaded)
        .doesNotContainMatch("java\\.net\\.http|dev\\.goose\\.http|io\\.javalin|databind");
  }

  @Test
  void aCycleIsOneLineAndAFailure() throws Exception {
    Files.writeString(
        folder.resolve("g.json"),
        """
        {"version": 1, "id": "g", "nodes": [{"id": "a", "inputs": ["x"], "outputs": ["x"]}], \
        "edges": [{"from": "a", "to": "a"}]}
        """);
    assertThat(java(1, "-jar", JAR, "optimise", "g.json").strip())
        .isEqualTo("goose: g.json:1: In graph 'g', there is a cycle: a -> a");
  }

  @Test
  void findsPassesAndAnnotatorsOnTheClassPath() throws Exception {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    for (Class<?> service : List.of(Plugin.class, CostAnnotator.class)) {
      Files.writeString(services.resolve(service.getName()), Extension.class.getName());
    }
    Files.writeString(folder.resolve("g.json"), PlanningCommandsTest.GRAPH);
    Files.writeString(
        folder.resolve("p.json"),
        "{\"version\": 1, \"comparator\": \"money\", \"pipelines\": [\"serial\"]}");
    String tests = Path.of("target/test-classes").toAbsolutePath().toString();
    String path = String.join(File.pathSeparator, JAR, tests, ".");
    assertThat(
            java(0, "-cp", path, Main.class.getName(), "optimise", "g.json", "--pipelines=p.json"))
        .contains("3 tasks: 1 job, 300 s");
  }

  private String java(int expectedCode, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).isEqualTo(expectedCode);
    return output;
  }
}
