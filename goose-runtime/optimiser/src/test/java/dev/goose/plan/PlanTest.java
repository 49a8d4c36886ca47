package dev.goose.plan;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.plan.Sketch.jobs;
import static dev.goose.plan.Sketch.plan;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Needs;
import dev.goose.graph.Node;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTest {
  @Test
  void listsJobsByRankAsFarAsDependenciesAllow() {
    assertThat(jobs(plan("a b c<b d").regroup(new int[] {2, 3, 0, 2}))).isEqualTo("a d | b | c");
  }

  @Test
  void keepsTheListedPriorityOfAGraphThatIsOutOfOrder() {
    assertThat(jobs(plan("c<b a b"))).isEqualTo("a | b | c");
  }

  @Test
  void refusesAnOrderThatIsNotTopological() {
    TaskGraph graph = plan("a b<a").graph();
    assertThat(
            assertThrows(
                IllegalArgumentException.class, () -> Plan.unfused(graph, new int[] {1, 0})))
        .hasMessageThat()
        .contains("'b' is listed twice, or before a task that it reads");
  }

  @Test
  void refusesARegionThatAPathLeavesAndReenters() {
    Plan plan = plan("a b<a c<b");
    assertThrows(InvalidGraphException.class, () -> plan.withRegions(new int[] {0, -1, 0}));
  }

  @Test
  void jobsAndRegionsSurviveBeingAGraph() {
    Plan plan =
        plan("a b<a c<a d<c e<b,d")
            .regroup(new int[] {0, 1, 2, 2, 4})
            .withRegions(new int[] {-1, 3, 3, -1});
    assertThat(jobs(plan)).isEqualTo("a | b*1 | c d*1 | e");
    assertThat(jobs(Plan.of(plan.toGraph()))).isEqualTo(jobs(plan));
  }

  @Test
  void tasksThatNeverWereNodesGetSome() {
    TaskGraph.Builder builder = TaskGraph.builder();
    int file = builder.input(5);
    builder.task("load", 1, Needs.DEFAULT);
    builder.reads(file);
    int rows = builder.writes(7, false);
    builder.task("sum", 2, Needs.DEFAULT);
    builder.reads(rows);
    builder.reads(rows);
    builder.writes(1, true);
    Plan plan = Plan.unfused(builder.build());

    Graph graph = plan.regroup(new int[2]).toGraph();

    assertThat(graph.inputs()).hasSize(1);
    assertThat(graph.outputs()).hasSize(1);
    assertThat(jobs(plan.rearrangedAs(graph))).isEqualTo("load#0 sum#1");
  }

  @Test
  void aTaskCannotReadWhatIsNotYetMade() {
    TaskGraph.Builder builder = TaskGraph.builder();
    builder.task("loop", 1, Needs.DEFAULT);
    int own = builder.writes(1, false);
    assertThrows(IllegalArgumentException.class, () -> builder.reads(own));
  }

  @Test
  void namesHowAGraphDiffersFromThePlan() {
    Plan plan = plan("a b c!<a,b");
    assertThat(difference(plan, "a b")).contains("'c' is missing");
    assertThat(difference(plan, "a b c!<a,b d")).contains("'d' is new");
    assertThat(difference(plan, "a b c!<a")).contains("'c' has changed");
    assertThat(difference(plan, "a! b c<a,b")).contains("outputs come from other tasks");

    Graph graph = plan.toGraph();
    List<Node> swapped = List.of(graph.nodes().get(1), graph.nodes().get(0), graph.nodes().get(2));
    assertThat(
            assertThrows(
                InvalidGraphException.class,
                () -> plan.rearrangedAs(Graph.of("g", swapped, graph.edges()))))
        .hasMessageThat()
        .contains("input 0 of 'c' has another source");
  }

  @Test
  void aSubPipelineUsedTwiceIsNamedByItsPath() {
    Graph inner = Sketch.graph("a b<a");
    List<Node> uses =
        List.of("x", "y").stream()
            .<Node>map(id -> inner.toBuilder().id(id).build(inner.kind(), inner.members()))
            .toList();
    assertThat(jobs(Plan.of(Graph.of("g", uses, List.of()))))
        .isEqualTo("x/a*0 | x/b*0 | y/a*2 | y/b*2");
  }

  @Test
  void refusesNestingPastTheLimit() {
    Graph graph = Sketch.graph("a");
    for (int depth = 0; depth < 10_000; depth++) {
      graph = Graph.of("g", List.of(graph), List.of());
    }
    Graph deep = graph;
    assertThat(assertThrows(InvalidGraphException.class, () -> Plan.of(deep)))
        .hasMessageThat()
        .contains("nested more than 200 deep");
  }

  @Test
  void cullingKeepsWhatIsWantedAndItsOutputs() {
    Graph culled = Culling.keep(Sketch.graph("a b x!<a c!<b d<c"), List.of("c"));
    assertThat(jobs(Plan.of(culled))).isEqualTo("b | c");
    assertThat(culled.members().outputSources()).containsExactly(new Graph.Port(1, 0));
    assertThat(
            assertThrows(IllegalArgumentException.class, () -> Culling.keep(culled, List.of("z"))))
        .hasMessageThat()
        .contains("no node 'z'");
  }

  private static String difference(Plan plan, String other) {
    return assertThrows(InvalidGraphException.class, () -> plan.rearrangedAs(Sketch.graph(other)))
        .getMessage();
  }
}
