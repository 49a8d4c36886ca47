package dev.goose.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Goose;
import dev.goose.flow.Blueprint;
import dev.goose.graph.Graph;
import dev.goose.graph.format.GraphFiles;
import dev.goose.plan.Sketch;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanningCommandsTest {
  static final String GRAPH =
      """
      {"version": 1, "id": "g", "nodes": [
        {"id": "load", "outputs": ["rows"], "cost": {"time": 1, "bytesStored": 125000000}},
        {"id": "sum", "inputs": ["rows"], "cost": {"time": 2}},
        {"id": "other", "cost": {"time": 3}, "needs": {"gpus": 1}}],
       "edges": [{"from": "load", "to": "sum"}]}
      """;
  private static final String DUMP =
      """
      {"version": 1, "id": "p", "nodes": [
        {"id": "keys", "outputs": ["keys"]},
        {"id": "work", "axes": ["keys"], "inputs": ["key"]}],
       "edges": [{"from": "keys", "to": "work"}]}
      """;

  @TempDir Path folder;
  private String out;
  private String err;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.writeString(folder.resolve("g.json"), GRAPH);
    Files.writeString(folder.resolve("dump.json"), DUMP);
  }

  @Test
  void writesJobsUnderTheInputsName() throws IOException {
    assertThat(goose("optimise @g.json --overhead 1000ms --format jobs --out @out")).isEqualTo(0);
    assertThat(Files.readString(folder.resolve("out/g.json")))
        .contains("{\"tasks\":[\"load\",\"sum\"],\"start\":0.0,\"end\":4.0}");
    assertThat(out).contains("3 tasks: 2 jobs, 4.00 s, peak 125 MB (was 3 jobs, 6.00 s");
  }

  @Test
  void theGraphThatItWritesHoldsTheInput() throws IOException {
    assertThat(goose("optimise @g.json --format graph --out @out")).isEqualTo(0);
    Graph written = GraphFiles.read(folder.resolve("out/g.json"));
    assertThat(written.nodes()).hasSize(2);
    assertThat(Sketch.flat(written).nodes())
        .containsExactlyElementsIn(GraphFiles.read(folder.resolve("g.json")).nodes());
  }

  @ParameterizedTest
  @CsvSource({
    "--format dot, digraph",
    "--format mermaid, flowchart",
    "--format explanation, '\"pass\":\"chain-fusion\"'",
    "--only sum, 2 tasks: 1 job",
    "--objective storage --workers 1 --bandwidth shared, peak 125 MB",
    "'--format jobs --worker name=c --worker name=g,gpus=1,speed=0.5', '\"worker\":\"g\"'"
  })
  void printsWhatIsAskedFor(String flags, String expected) {
    assertThat(goose("optimise @g.json " + flags)).isEqualTo(0);
    assertThat(out).contains(expected);
  }

  @Test
  void runsPipelinesFromJsonAndListsTheirSteps() throws IOException {
    Files.writeString(folder.resolve("p.json"), "{\"version\": 1, \"pipelines\": [\"published\"]}");
    assertThat(goose("optimise @g.json --pipelines @p.json --verbose")).isEqualTo(0);
    assertThat(err).containsMatch("published \\(chosen\\)\n +input +3 jobs.*\n +chain-decomposer");
  }

  @Test
  void aDumpTakesItsWidthsFromAFlagOrSaysThatItGuessed() {
    assertThat(goose("optimise @dump.json --width keys=3")).isEqualTo(0);
    assertThat(out).contains("4 tasks: 4 jobs (was 4 jobs); the time of 'keys' is unknown");
    assertThat(err).isEmpty();
    assertThat(goose("optimise @dump.json --assume 1ms --overhead 1s --workers 1")).isEqualTo(0);
    // As in a run, no job spans the start of the fan-out.
    assertThat(out).contains("17 tasks: 2 jobs, 2.02 s");
    assertThat(err).contains("taking 16 keys for 'keys'");
  }

  @Test
  void aDumpTakesCostsAndWidthsFromHistory() throws IOException {
    StringBuilder tasks = new StringBuilder("{\"id\": \"k\", \"name\": \"keys\"}");
    StringBuilder runs = new StringBuilder("{\"id\": \"k\", \"runtimeInSeconds\": 5}");
    for (int i = 0; i < 7; i++) {
      tasks.append(", {\"id\": \"w%s\", \"name\": \"work\"}".formatted(i));
      runs.append(", {\"id\": \"w%s\", \"runtimeInSeconds\": 10}".formatted(i));
    }
    Files.writeString(
        folder.resolve("run.json"),
        """
        {"name": "p", "schemaVersion": "1.5", "workflow": {"specification": {"tasks": [%s]},
         "execution": {"executedAt": "2024-01-01T00:00:00Z", "tasks": [%s]}}}
        """
            .formatted(tasks, runs));
    assertThat(goose("stats import @run.json --store jdbc:sqlite:@h.db")).isEqualTo(0);

    assertThat(goose("optimise @dump.json --overhead 0 --store jdbc:sqlite:@h.db")).isEqualTo(0);
    assertThat(out).containsMatch("8 tasks: \\d jobs, 15.0 s");
  }

  @Test
  void aBadFileDoesNotCostTheOthersTheirPlans() throws IOException {
    Files.writeString(folder.resolve("bad.json"), GRAPH.replace("\"time\": 2", "\"time\": -2"));
    assertThat(goose("optimise @bad.json @g.json --out @out")).isEqualTo(1);
    assertThat(err).contains("bad.json:3: 'time' must be from 0");
    assertThat(folder.resolve("out").toFile().list()).asList().containsExactly("g.txt");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          optimise @nothing.json                      | 1 | nothing.json: there is no such file
          optimise @                                  | 1 | this is a folder
          optimise @g.json --format jobs --out @      | 1 | would replace its input
          optimise @g.json @g.json --out @out         | 1 | would both be
          optimise @g.json --out @dump.json           | 1 | a file of that name is in the way
          optimise @g.json --workers 0                | 1 | workers must be at least 1
          optimise @g.json --worker cores=2           | 1 | g.json: No worker can run 'other'
          optimise @g.json --only nothing             | 1 | has no node 'nothing'
          optimise @dump.json --width kyes=2          | 1 | the graph's axes are [keys]
          optimise @dump.json --width 900000000       | 1 | past 10000000 nodes and edges
          optimise @g.json --overhead 5               | 2 | '5' is not a duration
          optimise @g.json --bandwidth 1Gb/s          | 2 | looks like bits
          optimise @g.json --worker cpus=2            | 2 | 'cpus=2' is not KEY=VALUE
          optimise @g.json --worker speed=fast        | 2 | speed must be a number
          optimise @g.json --pipelines p --steps 5    | 2 | omit --objective and --steps
          optimse                                     | 2 | Did you mean optimise?
          recommend @dump.json --width 2              | 1 | needs every task's time
          recommend @g.json --deadline 1s             | 1 | no choice meets the limits
          """)
  void aFaultIsOneLine(String command, int code, String message) {
    assertThat(goose(command)).isEqualTo(code);
    assertThat(err).contains(message);
    assertThat(err.lines().count()).isEqualTo(1);
  }

  @Test
  void recommendsWorkersForADeadline() {
    assertThat(goose("recommend @g.json --overhead 0 --deadline 4s --worker gpus=1,price=3600"))
        .isEqualTo(0);
    assertThat(out).containsMatch("1 x worker +6.00 s +6");
    assertThat(out).contains("Use 2 x worker (3.00 s, costing 6");
  }

  /** Runs a command in which {@code @} stands for the temporary folder. */
  @Test
  void aRunsReportIsPlannedByTheTimesThatItMeasured() throws IOException {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("com.acme.Prices");
    var fit = pipeline.task("fit").each(pipeline.input("symbols")).returns(in -> 1);
    var report = pipeline.task("report").reads(fit).returns(in -> 2);
    pipeline.task("unused").reads(fit).returns(in -> 3);
    Path file = folder.resolve("run.json");
    try (Goose goose = Goose.builder().withoutHistory().build();
        var run = goose.open(pipeline.build().bind(List.of("a", "b", "c", "d")), report)) {
      run.get(report);
      run.report().writeJson(file);
    }
    String timed =
        Files.readString(file)
            .replaceAll("(\"calls\": ?4,\\s*\"seconds\": ?)[^,]+", "$1 40")
            .replaceAll("(\"calls\": ?1,\\s*\"seconds\": ?)[^,]+", "$1 1");
    Files.writeString(file, timed);
    Files.writeString(folder.resolve("large.json"), timed.replace("\"plan\"", "\"other\""));

    for (String name : List.of("@run.json", "@large.json")) {
      assertThat(goose("recommend " + name + " --overhead 0s --deadline 22s")).isEqualTo(0);
      assertThat(out).contains("Use 2 x worker (21.0 s");
      assertThat(err).isEmpty();
    }
    assertThat(goose("recommend @run.json --overhead 0s --width 9 --deadline 12s")).isEqualTo(0);
    assertThat(out).contains("Use 9 x worker (11.0 s");
    assertThat(goose("optimise @run.json --overhead 0s --workers 4")).isEqualTo(0);
    assertThat(out).containsMatch("5 tasks: .* 11.0 s");
  }

  @Test
  void aReportWithNoCallsIsRefused() throws IOException {
    Files.writeString(
        folder.resolve("run.json"),
        "{\"format\": \"goose-run\", \"version\": 1, \"profile\": [], \"graph\": " + GRAPH + "}");
    assertThat(goose("recommend @run.json")).isEqualTo(1);
    assertThat(err).contains("run.json:1: the run made no call");
  }

  private int goose(String command) {
    StringWriter output = new StringWriter();
    StringWriter errors = new StringWriter();
    String[] words =
        Pattern.compile(" ")
            .splitAsStream(command)
            .map(word -> word.replace("@", folder + "/"))
            .toArray(String[]::new);
    int code = Main.run(new PrintWriter(output), new PrintWriter(errors), words);
    out = output.toString();
    err = errors.toString();
    return code;
  }
}
