package dev.goose.plan;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import dev.goose.graph.format.GraphFiles;
import dev.goose.graph.format.GraphText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class ExpansionTest {
  private static final int MOST = 10_000_000;

  private static final String DUMP =
      """
      {"version": 1, "id": "p", "inputs": ["spans"], "nodes": [
        {"id": "symbols", "outputs": ["o"]},
        {"id": "use", "axes": ["symbols"], "inputs": [@each], "outputs": ["o"],
         "nodes": [
           {"id": "days", "inputs": ["symbol"], "outputs": ["o"]},
           {"id": "day", "axes": ["days"], "inputs": [@each], "outputs": ["o"]},
           {"id": "best", "inputs": [@reduce], "outputs": ["o"]}],
         "edges": [{"from": "days", "to": "day"}, {"from": "day", "to": "best"}],
         "inputTargets": [[{"node": "days"}]], "outputSources": [{"node": "best"}]},
        {"id": "score", "axes": ["spans", "symbols"], "inputs": [@each, @each], "outputs": ["o"]},
        {"id": "all", "inputs": [@gather, @after]}],
       "edges": [
        {"from": "symbols", "to": "use"}, {"from": "use", "to": "score", "input": 1},
        {"from": "score", "to": "all"}, {"from": "symbols", "to": "all", "input": 1}],
       "inputTargets": [[{"node": "score"}]]}
      """
          .replaceAll("@(\\w+)", "{\"name\": \"i\", \"attributes\": {\"reads\": \"$1\"}}");

  @Test
  void pairsCrossesReducesAndGathers() throws IOException {
    Graph expanded = Expansion.expand(dump(), (axis, implied) -> axis.equals("days") ? 3 : 2, MOST);
    assertThat(GraphText.render(expanded).lines().map(String::strip).toList())
        .containsAtLeast(
            "use[1]/days <- symbols",
            "use[1]/day[2] <- use[1]/days",
            "use[1]/best[1..2] <- use[1]/day[1], use[1]/day[2]",
            "use[1]/best <- use[1]/day[0], use[1]/best[1..2]",
            "score[0,1] <- spans, use[1]/best",
            "score[1,0] <- spans, use[0]/best",
            "all <- score[0,0], score[0,1], score[1,0], score[1,1], symbols");
    assertThat(expanded.nodes()).hasSize(1 + 2 * (1 + 3 + 2) + 4 + 1);
  }

  @Test
  void widthsFollowFromHowOftenTasksWereCalled() throws IOException {
    Map<String, Integer> calls = Map.of("days", 5, "day", 35, "best", 30, "score", 15);
    Map<String, Integer> found = new HashMap<>();
    Expansion.expand(
        dump(),
        new Widths() {
          @Override
          public int of(String axis, OptionalInt implied) {
            found.put(axis, implied.orElseThrow());
            return implied.orElseThrow();
          }

          @Override
          public OptionalInt calls(String task) {
            return OptionalInt.of(calls.get(task));
          }
        },
        MOST);
    assertThat(found).containsExactly("symbols", 5, "days", 7, "spans", 3);
  }

  @Test
  void refusesAnExplosionAfterItsFirstKey() throws IOException {
    Graph dump = dump();
    assertThat(
            assertThrows(
                InvalidGraphException.class,
                () -> Expansion.expand(dump, (axis, implied) -> 5_000, MOST)))
        .hasMessageThat()
        .contains("'use' takes the graph past 10000000");
  }

  @Test
  void countsCopiesOfGraphsThatHoldNoTask() {
    Graph graph = Graph.of("empty", List.of(), List.of());
    for (int depth = 0; depth < 20; depth++) {
      Graph mapped = graph.toBuilder().axes(List.of("k")).build(graph.kind(), graph.members());
      graph = Graph.of("g", List.of(mapped), List.of());
    }
    assertThat(refusal(graph, 16, 10_000)).contains("takes the graph past 10000");
  }

  @Test
  void countsOutputsThatNothingReads() {
    List<Endpoint> outputs = Collections.nCopies(1_000, Endpoint.named("o"));
    Node wide = Node.builder("wide").axes(List.of("k")).outputs(outputs).build();
    assertThat(refusal(Graph.of("g", List.of(wide), List.of()), 1_000_000, MOST))
        .contains("'wide' takes");
  }

  @Test
  void refusesAnAxisThatIsNamedTwice() {
    Node twice = Node.builder("twice").axes(List.of("k", "k")).build();
    assertThat(refusal(Graph.of("g", List.of(twice), List.of()), 2, MOST))
        .contains("each named once");
  }

  private static String refusal(Graph graph, int width, int most) {
    return assertThrows(
            InvalidGraphException.class,
            () -> Expansion.expand(graph, (axis, implied) -> width, most))
        .getMessage();
  }

  private static Graph dump() throws IOException {
    return GraphFiles.read(new ByteArrayInputStream(DUMP.getBytes(UTF_8)), "dump");
  }
}
