package dev.goose.graph;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.graph.Cost.Dimension;
import dev.goose.graph.Graph.Kind;
import dev.goose.graph.Graph.Members;
import dev.goose.graph.Graph.Port;
import java.util.List;
import org.junit.jupiter.api.Test;

class GraphTest {
  private static final List<Endpoint> ONE = List.of(Endpoint.named("v"));
  private static final List<Node> NODES = List.of(node("a"), node("b"), node("c"));

  @Test
  void aCycleIsShownWithoutWhatHangsFromIt() {
    assertThat(refusal(Kind.REGION, List.of(edge(2, 0), edge(2, 1), edge(1, 2)), List.of()))
        .endsWith("there is a cycle: b -> c -> b");
    assertThat(refusal(Kind.REGION, List.of(edge(1, 1)), List.of())).endsWith("b -> b");
  }

  @Test
  void onlyAFusedGraphMustBeInRunningOrder() {
    assertThat(Graph.of("g", NODES, List.of(edge(1, 0))).edges()).hasSize(1);
    assertThat(refusal(Kind.FUSED, List.of(edge(1, 0)), List.of()))
        .contains("'a' comes before 'b'");
  }

  @Test
  void anInputHasOneSourceWhetherInsideOrOut() {
    assertThat(refusal(Kind.REGION, List.of(edge(0, 1)), List.of(new Port(1, 0))))
        .contains("input 0 of 'b' has two sources");
  }

  @Test
  void refusesDanglingEdgesAndRepeatedIds() {
    assertThat(refusal(Kind.REGION, List.of(edge(0, 3)), List.of()))
        .contains("no node at position 3");
    assertThrows(
        InvalidGraphException.class, () -> Graph.of("g", List.of(node("a"), node("a")), List.of()));
  }

  @Test
  void anUnknownCostIsNotZero() {
    Cost first = Cost.of(Dimension.TIME, 1).with(Dimension.MEMORY, 5).with(Dimension.CPU, 1);
    Cost second = Cost.of(Dimension.TIME, 2).with(Dimension.MEMORY, 3);
    assertThat(first.then(second)).isEqualTo(Cost.of(Dimension.TIME, 3).with(Dimension.MEMORY, 5));
    assertThat(second.orElse(first)).isEqualTo(second.with(Dimension.CPU, 1));
  }

  private static String refusal(Kind kind, List<DirectedEdge> edges, List<Port> fedFromOutside) {
    Members members = new Members(NODES, edges, List.of(fedFromOutside), List.of());
    Node.Builder graph = Node.builder("g").inputs(ONE);
    return assertThrows(InvalidGraphException.class, () -> graph.build(kind, members)).getMessage();
  }

  private static Node node(String id) {
    return Node.builder(id).inputs(ONE).outputs(ONE).build();
  }

  private static DirectedEdge edge(int source, int target) {
    return new DirectedEdge(source, 0, target, 0, Cost.unknown());
  }
}
