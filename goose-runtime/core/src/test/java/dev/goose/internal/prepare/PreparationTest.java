package dev.goose.internal.prepare;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.cost.Call;
import dev.goose.cost.CostAnnotator;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import dev.goose.graph.format.GraphFiles;
import dev.goose.graph.format.GraphText;
import dev.goose.optimise.CostComparator;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.ParallelOptimiser;
import dev.goose.optimise.Passes;
import dev.goose.optimise.PipelineOptimiser;
import dev.goose.optimise.PipelineTrace;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Simulator;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PreparationTest {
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

  /** It says nothing of how nodes read, lists one before its source, and leaves an input unfed. */
  private static final String BY_HAND =
      """
      {"version": 1, "id": "prices", "outputs": ["notes"], "nodes": [
        {"id": "a/fit", "axes": ["symbols"], "inputs": ["unfed", "rows"], "outputs": ["model", "note"],
         "cost": {"time": 3}, "needs": {"maxConcurrent": 9}, "attributes": {"owner": "me"}},
        {"id": "load", "outputs": ["rows"], "cost": {"time": 2}},
        {"id": "test", "axes": ["symbols"], "inputs": ["model"], "outputs": ["o"], "cost": {"time": 1}},
        {"id": "report", "inputs": ["tests"], "cost": {"time": 1}}],
       "edges": [{"from": "load", "to": "a/fit", "input": 1, "cost": {"bytesMoved": 7}},
                 {"from": "a/fit", "to": "test"},
                 {"from": "test", "to": "report", "cost": {"bytesMoved": 9}}],
       "outputSources": [{"node": "a/fit", "output": 1}]}
      """;

  @Test
  void pairsCrossesReducesAndGathers() throws IOException {
    Graph expanded = prepare(dump(), Map.of("days", 3, "", 2), MOST).plan().toGraph();
    assertThat(GraphText.render(expanded).lines().map(String::strip).toList())
        .containsAtLeast(
            "use[1]/days <- symbols",
            "use[1]/day[2] <- use[1]/days",
            "use[1]/best[0..1] <- use[1]/day[0], use[1]/day[1]",
            "use[1]/best <- use[1]/best[0..1], use[1]/day[2]",
            "score[0,1] <- spans, use[1]/best",
            "score[1,0] <- spans, use[0]/best",
            "all <- score[0,0], score[0,1], score[1,0], score[1,1], symbols");
    assertThat(expanded.nodes()).hasSize(1 + 2 * (1 + 3 + 2) + 4 + 1);
  }

  @Test
  void widthsFollowFromHowOftenTasksWereCalled() throws IOException {
    Map<String, Integer> calls = Map.of("days", 5, "day", 35, "best", 30, "score", 15);
    CostAnnotator history =
        tasks ->
            new Estimator() {
              @Override
              public Cost estimate(Call call) {
                return Cost.unknown();
              }

              @Override
              public OptionalInt typicalWidth(String task) {
                return OptionalInt.of(calls.get(task));
              }
            };
    List<String> guessed = new ArrayList<>();
    Plan plan =
        new Preparation(List.of(), List.of(history), Map.of(), MOST)
            .prepare(dump(), guessed::add)
            .plan();
    assertThat(guessed).isEmpty();
    assertThat(ids(plan)).containsAtLeast("use[4]/day[6]", "score[2,4]");
    assertThat(ids(plan)).hasSize(1 + 5 * (1 + 7 + 6) + 3 * 5 + 1);
  }

  @Test
  void cullsToTheNodesThatAreWantedAndGuessesOnlyTheirWidths() throws IOException {
    List<String> guessed = new ArrayList<>();
    Plan plan =
        new Preparation(List.of("use"), List.of(), Map.of("days", 1), MOST)
            .prepare(dump(), guessed::add)
            .plan();
    assertThat(guessed).containsExactly("symbols");
    assertThat(ids(plan)).hasSize(1 + 16 * 2);
    var unknown = new Preparation(List.of("z"), List.of(), Map.of(), MOST);
    Graph dump = dump();
    assertThat(
            assertThrows(IllegalArgumentException.class, () -> unknown.prepare(dump, axis -> {})))
        .hasMessageThat()
        .contains("no node 'z'");
  }

  @Test
  void callsKeepWhatTheirNodeSaysAndEdgesTheirCosts() throws IOException {
    Graph graph = read(BY_HAND);
    Graph flat = prepare(graph, Map.of("", 2), MOST).plan().toGraph();
    Node fit = graph.nodes().get(0);
    assertThat(flat.nodes()).contains(fit.toBuilder().id("a/fit[1]").axes(List.of()).build());
    assertThat(
            flat.edges().stream()
                .map(edge -> edge.cost().get(Cost.Dimension.BYTES_MOVED).orElse(0))
                .toList())
        .containsExactly(7.0, 7.0, 0.0, 0.0, 9.0, 9.0);
    assertThat(flat.outputs()).hasSize(2);
  }

  @Test
  void startsALongTaskThatNeedsNoFanOutBeforeTheFanOut() {
    Node model = Node.builder("model").cost(Cost.of(Cost.Dimension.TIME, 60)).build();
    Node load =
        Node.builder("load").axes(List.of("ids")).cost(Cost.of(Cost.Dimension.TIME, 20)).build();
    PreparedGraph graph =
        prepare(Graph.of("p", List.of(model, load), List.of()), Map.of("", 3), MOST);
    Cluster cluster = Cluster.local(2, 0);

    Plan plan =
        graph.byStage(Optimiser.standard(Objective.MAKESPAN)).optimise(graph.plan(), cluster);

    assertThat(Simulator.predict(plan, cluster).makespan()).isEqualTo(60);
  }

  @Test
  void plansEachStageOnceAndFusesNoTwoTogether() throws IOException {
    PreparedGraph graph = prepare(dump(), Map.of("days", 3, "", 2), MOST);
    List<Integer> keysSeen = new ArrayList<>();
    PlanOptimiser oneJob =
        (plan, cluster) -> {
          keysSeen.add(plan.graph().keys());
          return plan.regroup(new int[plan.jobs()]);
        };
    Plan plan = graph.byStage(oneJob).optimise(graph.plan(), Cluster.uniform(2, 1e9, 1e6));
    assertThat(keysSeen).containsExactly(1, 2, 3, 4, 1).inOrder();
    List<String> ids = ids(plan);
    assertThat(plan.jobOf(ids.indexOf("use[0]/day[0]")))
        .isEqualTo(plan.jobOf(ids.indexOf("use[0]/day[2]")));
    assertThat(plan.jobOf(ids.indexOf("use[0]/day[0]")))
        .isNotEqualTo(plan.jobOf(ids.indexOf("use[1]/day[0]")));
  }

  @Test
  void anExplanationHasEveryStepOfEachPipelineOverTheWholeGraph() throws IOException {
    PreparedGraph graph = prepare(read(BY_HAND), Map.of("", 8), MOST);
    Cluster cluster = Cluster.uniform(2, 1, 1e9);
    Optimiser pipelines =
        new ParallelOptimiser(
            List.of(
                PipelineOptimiser.published(), PipelineOptimiser.of("batches", Passes.batching())),
            CostComparator.MAKESPAN);
    for (Optimiser optimiser : List.of(pipelines, Optimiser.standard(Objective.MAKESPAN))) {
      Explanation result = graph.byStage(optimiser).explain(graph.plan(), cluster);
      Plan alone = graph.byStage(optimiser).optimise(graph.plan(), cluster);
      assertThat(result.plan().toGraph()).isEqualTo(alone.toGraph());
      assertThat(Simulator.predict(alone, cluster).makespan())
          .isLessThan(Simulator.predict(graph.plan(), cluster).makespan());
      result
          .pipelines()
          .forEach(trace -> assertThat(trace.steps().get(0).plan()).isSameInstanceAs(graph.plan()));
    }
    PipelineTrace published =
        graph.byStage(pipelines).explain(graph.plan(), cluster).pipelines().get(0);
    assertThat(published.steps()).hasSize(7);
    assertThat(published.steps().get(1).plan().hasRegions()).isTrue();
  }

  @Test
  void refusesAnExplosionBeforeMakingAnyOfIt() throws IOException {
    Graph dump = dump();
    assertThat(
            assertThrows(InvalidGraphException.class, () -> prepare(dump, Map.of("", 5_000), MOST)))
        .hasMessageThat()
        .contains("'use/day' takes the graph past 10000000");
  }

  @Test
  void makesNoCopiesOfGraphsThatHoldNoTaskAndCountsThoseThatDo() {
    assertThat(prepare(nested(List.of()), Map.of("", 16), 10_000).plan().jobs()).isEqualTo(0);
    assertThat(refusal(nested(List.of(Node.builder("task").build())), 16, 10_000))
        .contains("takes the graph past 10000");
  }

  private static Graph nested(List<Node> innermost) {
    Graph graph = Graph.of("innermost", innermost, List.of());
    for (int depth = 0; depth < 20; depth++) {
      Graph mapped = graph.toBuilder().axes(List.of("k")).build(graph.kind(), graph.members());
      graph = Graph.of("g", List.of(mapped), List.of());
    }
    return graph;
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
    return assertThrows(InvalidGraphException.class, () -> prepare(graph, Map.of("", width), most))
        .getMessage();
  }

  private static PreparedGraph prepare(Graph graph, Map<String, Integer> widths, int most) {
    return new Preparation(List.of(), List.of(), widths, most).prepare(graph, axis -> {});
  }

  private static List<String> ids(Plan plan) {
    return IntStream.range(0, plan.graph().tasks()).mapToObj(plan.graph()::id).toList();
  }

  private static Graph dump() throws IOException {
    return read(DUMP);
  }

  private static Graph read(String json) throws IOException {
    return GraphFiles.read(new ByteArrayInputStream(json.getBytes(UTF_8)), "dump");
  }
}
