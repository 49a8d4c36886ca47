package dev.goose.graph.format;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.graph.Cost.Dimension.BYTES_MOVED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import dev.goose.graph.VectorisedCost;
import dev.goose.internal.graph.format.WfFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WfFormatTest {
  private static final String WORKFLOW =
      """
      {"name": "demo", "schemaVersion": "1.5", "workflow": {"specification": {"tasks": [
        {"id": "sum", "name": "SUM", "parents": ["split"], "inputFiles": ["ref", "b", "b"]},
        {"id": "split", "name": "SPLIT", "children": ["sum", "tidy"], "outputFiles": ["a", "b"]},
        {"id": "tidy", "name": "TIDY", "parents": []}],
       "files": [{"id": "a", "sizeInBytes": 1}, {"id": "b", "sizeInBytes": 3000000000},
        {"id": "ref", "sizeInBytes": 5}]},
       "execution": {"executedAt": "20200401T054215+0000", "machines": [{"cpu": {}}], "tasks": [
        {"id": "sum", "runtimeInSeconds": 4, "avgCPU": 150, "memoryInBytes": 7, "coreCount": 2,
         "command": {"program": "adder", "arguments": ["x"]}},
        {"id": "split", "runtimeInSeconds": 0, "avgCPU": null}]}},
       "runtimeSystem": {"name": "Pegasus"}}
      """;

  @Test
  void filesAreEndpointsAndCostsAreKnownWhereGiven() throws IOException {
    Graph graph = read(WORKFLOW);
    Node sum = graph.nodes().get(0);
    assertThat(sum.task()).isEqualTo("adder");
    assertThat(sum.needs().cpus()).isEqualTo(2);
    assertThat(sum.cost()).isEqualTo(new VectorisedCost(4, 6, 7, Double.NaN, 3_000_000_005.0, 0));
    assertThat(graph.nodes().get(2).cost().get(Cost.Dimension.TIME)).isEmpty();
    assertThat(graph.edges())
        .containsExactly(
            new DirectedEdge(1, 1, 0, 1, Cost.of(BYTES_MOVED, 3e9)),
            new DirectedEdge(1, 2, 2, 0, Cost.of(BYTES_MOVED, 0)));
    assertThat(graph.attributes()).containsEntry(WfFormat.NAME, "demo");
  }

  @Test
  void readsTheNextVersionAndPythonsUnknownsAndOtherFields() throws IOException {
    String other = "{\"version\": 3, \"id\": 7, " + WORKFLOW.substring(1);
    assertThat(read(other.replace("1.5", "1.6").replace("null", "NaN"))).isEqualTo(read(WORKFLOW));
  }

  @Test
  void aNextflowTaskIsItsProcessWhateverItsTag() throws IOException {
    String tagged = WORKFLOW.replace("SUM", "P:SUM (a (1))").replace("Pegasus", "Nextflow 24.04");
    assertThat(read(tagged).nodes().get(0).task()).isEqualTo("P:SUM");
  }

  @ParameterizedTest
  @CsvSource({
    "2024-03-04T10:00:00.123456, 2024-03-04T10:00:00.123456Z",
    "2024-03-04 10:00:00, 2024-03-04T10:00:00Z",
    "2024-03-04 10:00:00 UTC, 2024-03-04T10:00:00Z",
    "2024-03-04T10:00:00+0200, 2024-03-04T08:00:00Z",
    "2024-03-04T10:00:00-05:30, 2024-03-04T15:30:00Z",
    "2024-03-04 10:00:00 +0200, 2024-03-04T08:00:00Z",
    "20240304T100000, 2024-03-04T10:00:00Z",
    "20240304T100000+0100, 2024-03-04T09:00:00Z",
    "03-04-24T10:00:00Z, 2024-03-04T10:00:00Z",
    "2024-03-04, 2024-03-04T00:00:00Z",
    "2024-02-30, 2024-02-30",
    "last week, last week"
  })
  void theTimeOfARunIsInUtcUnlessItSaysOtherwise(String written, String read) throws IOException {
    assertThat(read(WORKFLOW.replace("20200401T054215+0000", written)).attributes())
        .containsEntry(WfFormat.EXECUTED_AT, read);
  }

  @Test
  void aNameThatEveryBranchUsesStaysInItsBranch() throws IOException {
    String branch =
        "{'id': 'w#', 'outputFiles': ['out']}, {'id': 'r#', 'parents': ['w#'], 'inputFiles': ['out']}";
    String tasks =
        IntStream.range(0, 3)
            .mapToObj(i -> branch.replace("#", "" + i))
            .collect(Collectors.joining(","));
    String workflow = "{'schemaVersion': '1.5', 'workflow': {'specification': {'tasks': [%s]}}}";
    assertThat(
            read(workflow.replace("%s", tasks).replace('\'', '"')).edges().stream()
                .map(DirectedEdge::source))
        .containsExactly(0, 2, 4)
        .inOrder();
  }

  @Test
  void aNextflowTaskIsKnownByItsName() throws IOException {
    assertThat(read(WORKFLOW.replace("Pegasus", "Nextflow")).nodes().get(0).task())
        .isEqualTo("SUM");
  }

  @Test
  void aFileThatSeveralTasksWriteComesFromTheParent() throws IOException {
    Graph graph = read(WORKFLOW.replace("\"parents\": []", "\"outputFiles\": [\"b\"]"));
    assertThat(graph.edges().get(0).source()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "20200401T054215+0000, 2020-04-01T05:42:15Z",
    "2023-03-29T15:45:52-10:00, 2023-03-30T01:45:52Z",
    "03-23-21T06:04:36Z, 2021-03-23T06:04:36Z",
    "last week, last week"
  })
  void readsEachSpellingOfADate(String written, String meant) throws IOException {
    assertThat(read(WORKFLOW.replace("20200401T054215+0000", written)).attributes())
        .containsEntry(WfFormat.EXECUTED_AT, meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "1.5"                 | "1.4"                  | w.json:1: the WfFormat version is 1.4
          "parents": ["split"]  | "parents": ["spilt"]   | w.json:2: 'sum' has the parent 'spilt'
          "sum", "tidy"]        | "sum", "gone"]         | w.json:3: 'split' has the child 'gone'
          "id": "tidy"          | "id": "sum"            | w.json:4: two tasks have the id 'sum'
          "parents": []         | "children": ["split"]  | w.json:3: In graph 'demo', there is a cycle: split -> tidy -> split
          "sizeInBytes": 5      | "sizeInBytes": -5      | w.json:6: 'sizeInBytes' must be from 0 to
          "runtimeInSeconds": 4 | "runtimeInSeconds": "" | w.json:8: 'runtimeInSeconds' must be a number
          "id": "split", "run   | "id": "sum", "run      | w.json:10: two executions have the id 'sum'
          "id": "ref"           | "id": "a"              | two files of different sizes have the id 'a'
          "specification"       | "other"                | needs the field 'workflow.specification.tasks'
          "Pegasus"}}           | "Pegasus"              | the text ends before the workflow does
          """)
  void namesThePlaceAndTheFault(String right, String wrong, String message) {
    assertThat(
            assertThrows(InvalidGraphException.class, () -> read(WORKFLOW.replace(right, wrong))))
        .hasMessageThat()
        .contains(message);
  }

  @Test
  void refusesNestingPastTheLimitEvenWhereItWouldBeSkipped() {
    String deep = WORKFLOW.replace("\"cpu\": {}", "\"cpu\": " + "[".repeat(100_000));
    assertThat(assertThrows(InvalidGraphException.class, () -> read(deep)))
        .hasMessageThat()
        .contains("nesting depth");
  }

  @Test
  void theGraphFormatIsToldApart() throws IOException {
    assertThat(read("{\"id\": \"g\", \"nodes\": [], \"version\": 1}").id()).isEqualTo("g");
  }

  private static Graph read(String json) throws IOException {
    return GraphFiles.read(new ByteArrayInputStream(json.getBytes(UTF_8)), "w.json");
  }
}
