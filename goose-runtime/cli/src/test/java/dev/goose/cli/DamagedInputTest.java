package dev.goose.cli;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.goose.internal.http.Messages;
import dev.goose.server.Limits;
import dev.goose.server.Listener;
import dev.goose.server.Services;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Gives damaged graphs, workflows, pipelines, reports and requests to the commands and to GEOS.
 * Each must end in a result, or in one line that names the file. {@code -Dgoose.fuzz=30} tries
 * thirty times as many.
 */
class DamagedInputTest {
  private static final int MUTANTS = 150 * Integer.getInteger("goose.fuzz", 1);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final String GRAPH =
      """
      {"version": 1, "id": "g", "inputs": ["in"], "outputs": ["out"], "nodes": [
        {"id": "a", "inputs": ["x"], "outputs": ["p", "q"], "cost": {"time": 1, "bytesStored": 9}},
        {"id": "b", "task": "work", "axes": ["k"], "inputs": ["p"], "outputs": ["r"],
         "needs": {"cpus": 2, "maxConcurrent": 2}, "cost": {"time": 2, "memory": 5, "bytesStored": 7}},
        {"id": "c", "kind": "fused", "inputs": ["q"], "outputs": ["s"], "nodes": [
          {"id": "d", "inputs": ["q"], "outputs": ["t"], "cost": {"time": 3, "bytesStored": 1}},
          {"id": "e", "inputs": ["t"], "outputs": ["s"], "cost": {"time": 0.5, "bytesStored": 2}}],
         "edges": [{"from": "d", "to": "e"}],
         "inputTargets": [[{"node": "d", "input": 0}]], "outputSources": [{"node": "e", "output": 0}]},
        {"id": "f", "inputs": [{"name": "r", "attributes": {"reads": "reduce"}}], "outputs": ["u"],
         "cost": {"time": 1, "bytesStored": 3}},
        {"id": "h", "inputs": ["s", "u"], "outputs": ["v"], "cost": {"time": 4, "bytesStored": 0}}],
       "edges": [{"from": "a", "to": "b", "cost": {"bytesMoved": 4e6}}, {"from": "a", "output": 1, "to": "c"},
        {"from": "b", "to": "f"}, {"from": "c", "to": "h"}, {"from": "f", "to": "h", "input": 1}],
       "inputTargets": [[{"node": "a"}]], "outputSources": [{"node": "h"}]}""";

  private static final String WORKFLOW =
      """
      {"name": "w", "schemaVersion": "1.5", "workflow": {"specification": {"tasks": [
        {"id": "a", "name": "A", "children": ["b", "c"], "inputFiles": ["i"], "outputFiles": ["x", "y"]},
        {"id": "b", "name": "B", "parents": ["a"], "inputFiles": ["x"], "outputFiles": ["z"]},
        {"id": "c", "name": "B", "parents": ["a"], "inputFiles": ["y"], "outputFiles": ["z"]},
        {"id": "d", "name": "D", "parents": ["b", "c"], "inputFiles": ["z", "x"]}],
       "files": [{"id": "x", "sizeInBytes": 1}, {"id": "y", "sizeInBytes": 3e9}, {"id": "z", "sizeInBytes": 5}]},
       "execution": {"executedAt": "20200401T054215+0000", "tasks": [
        {"id": "a", "runtimeInSeconds": 4, "avgCPU": 150, "memoryInBytes": 7, "coreCount": 2},
        {"id": "b", "runtimeInSeconds": 1, "command": {"program": "p"}},
        {"id": "c", "runtimeInSeconds": 2}, {"id": "d", "runtimeInSeconds": 3}]}}}""";

  private static final String PIPELINES =
      """
      "comparator": "money", "pipelines": ["published", {"name": "p", "passes": [
        {"pass": "degree-decomposer", "degree": 2}, {"pass": "branch-fusion", "groups": 2},
        "fork-join-decomposer", "linear-fusion", "band-decomposer", "batching", "frugal-order",
        {"pass": "critical-path-order", "urgency": 2}]}]""";

  private static final String CLUSTER =
      """
      "cluster": {"overhead": 0.5, "bandwidth": 1e6, "locality": true, "workers": [
        {"name": "s", "count": 2, "cores": 1, "price": 1},
        {"name": "l", "count": 2, "cores": 4, "memory": 1e9, "gpus": 1, "speed": 2, "price": 5}]}""";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {GRAPH, WORKFLOW})
  void graphsAreRefusedOrPlannedAndWritten(String sample) throws IOException {
    List<PlanFormat> formats = List.of(PlanFormat.values());
    List<String> flags =
        List.of(
            "--objective=storage",
            "--overhead=0",
            "--worker=cores=2,count=2",
            "--locality",
            "--assume=1s",
            "--bandwidth=shared");
    forMutants(
        sample,
        (file, random) -> {
          PlanFormat format = formats.get(random.nextInt(formats.size()));
          String flag = flags.get(random.nextInt(flags.size()));
          Path out = folder.resolve("out");
          if (succeeds(
                  file,
                  "optimise",
                  file,
                  "--width=3",
                  "--steps=600000",
                  "--format=" + format,
                  flag,
                  "--out",
                  out)
              && format == PlanFormat.EXPLANATION) {
            Path written = out.resolve(file.getFileName());
            succeeds(written, "view", written, "--out", folder.resolve("page.html"));
          } else if (random.nextInt(4) == 0) {
            succeeds(file, "recommend", file, "--width=3", "--workers=3");
          }
        });
  }

  @Test
  void pipelinesAreRefusedOrRun() throws IOException {
    Path graph = Files.writeString(folder.resolve("graph.json"), GRAPH);
    forMutants(
        "{\"version\": 1, " + PIPELINES + "}",
        (file, random) -> succeeds(file, "optimise", graph, "--width=3", "--pipelines", file));
  }

  @Test
  void reportsAreRefusedOrShown() throws IOException {
    String report =
        "{\"format\": \"goose-run\", \"version\": 1, \"seconds\": 2, \"timeline\": {\"spans\": [{\"start\": 0}]}, \"graph\": ";
    forMutants(
        report + GRAPH + "}",
        (file, random) -> succeeds(file, "view", file, "--out", folder.resolve("page.html")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plans", "recommendations"})
  void requestsAreRefusedOrAnswered(String path) throws IOException {
    Duration second = Duration.ofSeconds(1);
    Limits limits = new Limits(1 << 20, 10_000, second, second, second);
    String own = path.equals("plans") ? "\"verbose\": true, " + PIPELINES : "\"deadline\": 20";
    HttpClient client = HttpClient.newHttpClient();
    try (Services geos = Services.builder().geos().limits(limits).start(Listener.loopback(0))) {
      forMutants(
          "{\"widths\": {\"k\": 2}, \"assume\": 1, %s, %s, \"graph\": %s}"
              .formatted(CLUSTER, own, GRAPH),
          (file, random) -> {
            HttpRequest request =
                HttpRequest.newBuilder(geos.url().resolve("/v1/" + path))
                    .header("Content-Type", "application/json")
                    .POST(BodyPublishers.ofByteArray(Files.readAllBytes(file)))
                    .build();
            HttpResponse<String> reply = client.send(request, BodyHandlers.ofString());
            assertThat(reply.statusCode()).isAnyOf(200, 400, 413, 422);
            assertThat(reply.body()).doesNotContainMatch("java\\.|Exception|:\"(NaN|Infinity)\"");
          });
    }
  }

  private interface Trial {
    void on(Path file, SplittableRandom random) throws IOException, InterruptedException;
  }

  private void forMutants(String sample, Trial trial) throws IOException {
    for (int seed = 0; seed < MUTANTS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Path file = Files.write(folder.resolve("mutant.json"), new JsonMutations(random).of(sample));
      try {
        assertTimeoutPreemptively(PATIENCE, () -> trial.on(file, random));
      } catch (AssertionError e) {
        throw new AssertionError(
            "seed " + seed + ": " + Messages.brief(new String(Files.readAllBytes(file), UTF_8)), e);
      }
    }
  }

  private static boolean succeeds(Path file, Object... words) {
    StringWriter err = new StringWriter();
    String[] args = Arrays.stream(words).map(Object::toString).toArray(String[]::new);
    int code = Main.run(new PrintWriter(Writer.nullWriter()), new PrintWriter(err), args);
    if (code != 0) {
      assertThat(err.toString()).startsWith("goose: " + file + ":");
      assertThat(err.toString().lines()).hasSize(1);
      assertThat(err.toString().length()).isLessThan(3_000);
      assertThat(err.toString()).doesNotContainMatch("java\\.|Exception|out of memory|Feature");
    }
    return code == 0;
  }
}
