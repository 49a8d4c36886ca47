package dev.goose.cost;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.graph.Cost.Dimension.BYTES_MOVED;
import static dev.goose.graph.Cost.Dimension.BYTES_STORED;
import static dev.goose.graph.Cost.Dimension.MEMORY;
import static dev.goose.graph.Cost.Dimension.TIME;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;

final class CostAnnotatorTest {
  private final List<Collection<String>> lookUps = new ArrayList<>();

  /** A task takes a second for each byte, or one if it has none, and doubles its input. */
  private final CostAnnotator doubling =
      tasks -> {
        lookUps.add(tasks);
        return call -> {
          double bytes = Double.isNaN(call.inputBytes()) ? 1 : call.inputBytes();
          return Cost.of(TIME, bytes).with(BYTES_STORED, 2 * bytes);
        };
      };

  private static Node.Builder step(String id) {
    return Node.builder(id)
        .inputs(List.of(Endpoint.named("in")))
        .outputs(List.of(Endpoint.named("out")));
  }

  private static DirectedEdge edge(int source, int target) {
    return new DirectedEdge(source, 0, target, 0, Cost.unknown());
  }

  private static List<Double> times(Graph graph) {
    return graph.nodes().stream().map(node -> node.cost().get(TIME).orElseThrow()).toList();
  }

  private static List<Double> sizes(Graph graph) {
    return graph.edges().stream().map(edge -> edge.cost().get(BYTES_MOVED).orElseThrow()).toList();
  }

  @Test
  void sizesFlowDownEdgesAndThroughNestedGraphsAfterOneLookUp() {
    var members =
        new Graph.Members(
            List.of(step("b").build(), step("c").build()),
            List.of(edge(0, 1)),
            List.of(List.of(new Graph.Port(0, 0))),
            List.of(new Graph.Port(1, 0)));
    Graph fused = step("bc").build(Graph.Kind.FUSED, members);
    List<Node> nodes = List.of(step("d").build(), fused, step("a").build());

    Graph costed = doubling.annotate(Graph.of("g", nodes, List.of(edge(2, 1), edge(1, 0))));

    assertThat(times(costed)).containsExactly(8.0, 2.0 + 4.0, 1.0).inOrder();
    assertThat(sizes(costed)).containsExactly(2.0, 8.0).inOrder();
    assertThat(sizes((Graph) costed.nodes().get(1))).containsExactly(4.0);
    assertThat(lookUps).hasSize(1);
    assertThat(lookUps.get(0)).containsExactly("a", "b", "c", "d");
  }

  @Test
  void aCollectionsSizeIsNotTakenForThatOfOneKey() {
    List<Node> nodes = List.of(step("keys").build(), step("each").axes(List.of("keys")).build());

    assertThat(times(doubling.annotate(Graph.of("g", nodes, List.of(edge(0, 1))))))
        .containsExactly(1.0, 1.0);
  }

  @Test
  void statedEdgesKeepTheirShareOfTheResult() {
    Node split = step("split").cost(Cost.of(BYTES_STORED, 100).with(BYTES_MOVED, 500)).build();
    DirectedEdge quarter = edge(0, 1).withCost(Cost.of(BYTES_MOVED, 25));
    Graph graph = Graph.of("g", List.of(split, step("next").build()), List.of(quarter));

    assertThat(sizes(doubling.annotate(graph))).containsExactly(250.0);
    assertThat(CostAnnotator.fromFile().annotate(graph)).isEqualTo(graph);
  }

  @Test
  void eachDimensionComesFromTheFirstSourceThatKnowsIt() {
    Node node = step("a").cost(Cost.of(TIME, 2).with(MEMORY, 2)).build();
    CostAnnotator chain =
        CostAnnotator.constant(Cost.of(TIME, 1))
            .orElse(CostAnnotator.fromFile())
            .orElse(CostAnnotator.constant(Cost.of(MEMORY, 3).with(BYTES_STORED, 3)));

    assertThat(chain.annotate(Graph.of("g", List.of(node), List.of())).nodes().get(0).cost())
        .isEqualTo(Cost.of(TIME, 1).with(MEMORY, 2).with(BYTES_STORED, 3));
  }
}
