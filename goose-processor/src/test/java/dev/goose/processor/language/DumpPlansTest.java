package dev.goose.processor.language;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Goose;
import dev.goose.cost.CostAnnotator;
import dev.goose.flow.Flow;
import dev.goose.graph.Cost;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.graph.format.GraphFiles;
import dev.goose.internal.prepare.Preparation;
import dev.goose.internal.prepare.PreparedGraph;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A dump unrolls to the calls, edges and stages of a run of the same pipeline. */
class DumpPlansTest {
  private static final Cost BRIEF = Cost.of(Cost.Dimension.TIME, 1e-9);

  /** With brief tasks no job is cut, so this makes a job of each stage. */
  private static final PlanOptimiser ONE_JOB =
      (plan, cluster) -> plan.regroup(new int[plan.jobs()]);

  @Test
  void fanOutsCrossesGathersAndReductions() throws IOException {
    var inputs =
        new FanOuts.Inputs(
            List.of("ab", "cd", "ef", "gh", "ij"), List.of(1, 2, 3), new ConcurrentLinkedQueue<>());
    compare(FanOuts.class, FanOutsGraph.of(inputs), Map.of("words", 5, "times", 3, "table", 2));
  }

  @Test
  void mappedSubPipelinesThreeDeep() throws IOException {
    var inputs =
        new Library.Inputs(
            List.of("a b c/d e f", "g h i/j k l"), "m n o", "p q r", new ConcurrentLinkedQueue<>());
    Map<String, Integer> widths =
        Map.of("books", 2, "lines", 2, "words", 3, "length", 3, "titles", 1);
    compare(Library.class, LibraryGraph.of(inputs), widths);
  }

  @Test
  void carriedStatesLoopsAndGathersOfOneAxis() throws IOException {
    // Each key's loop takes one round, as the widths say.
    var inputs = new Recurrences.Inputs(List.of("a", "bc"), List.of(1, 2, 4), List.of(1, 2), 0);
    Map<String, Integer> widths = Map.of("words", 2, "days", 3, "scales", 2, "power/rounds", 1);
    compare(Recurrences.class, RecurrencesGraph.of(inputs), widths);

    List<String> calls = calls(prepare(Recurrences.class, Map.of("", 2)).plan());
    assertThat(
            calls.stream()
                .filter(call -> call.contains(".doubled {"))
                .map(call -> call.replaceAll(" \\S+ \\{", " {"))
                .toList())
        .containsExactly(
            "power[0,0]/doubled {0=zero}",
            "power[0,1]/doubled {0=power[0,0]/doubled.0, 1=power[0,0]/enough.0}",
            "power[1,0]/doubled {0=power[0,1]/doubled.0, 1=power[0,1]/enough.0}",
            "power[1,1]/doubled {0=power[1,0]/doubled.0, 1=power[1,0]/enough.0}");
  }

  @Test
  void aTaskWaitsForItsConditions() throws IOException {
    assertThat(calls(prepare(Conditions.class, Map.of("", 1)).plan()))
        .contains(
            "root " + Conditions.class.getName() + ".root {0=first.0, 1=some.0, 2=negative.0}");
  }

  private static PreparedGraph prepare(Class<?> pipeline, Map<String, Integer> widths)
      throws IOException {
    try (InputStream in =
        pipeline.getResourceAsStream("/META-INF/goose/" + pipeline.getName() + ".json")) {
      return new Preparation(List.of(), List.of(CostAnnotator.constant(BRIEF)), widths, 10_000)
          .prepare(GraphFiles.read(in, "dump"), axis -> {});
    }
  }

  private static void compare(Class<?> pipeline, Flow<?> flow, Map<String, Integer> widths)
      throws IOException {
    Graph ran;
    try (Goose goose =
        Goose.builder()
            .withoutHistory()
            .costs(CostAnnotator.constant(BRIEF))
            .optimiser(ONE_JOB)
            .build()) {
      ran = goose.run(flow).plan();
    }
    PreparedGraph dump = prepare(pipeline, widths);

    assertThat(calls(dump.plan())).containsExactlyElementsIn(calls(Plan.of(ran)));

    Cluster cluster = Cluster.uniform(2, 1, 1e9);
    Set<Set<String>> stages = jobs(Plan.of(ran));
    assertThat(jobs(dump.byStage(ONE_JOB).optimise(dump.plan(), cluster)))
        .containsExactlyElementsIn(stages);
    for (Objective objective : Objective.values()) {
      Plan plan = dump.byStage(Optimiser.standard(objective)).explain(dump.plan(), cluster).plan();
      assertThat(
              jobs(plan).stream()
                  .filter(job -> stages.stream().noneMatch(stage -> stage.containsAll(job)))
                  .toList())
          .isEmpty();
    }
  }

  /** Returns each call with its task, and the output or input that each of its own inputs reads. */
  private static List<String> calls(Plan plan) {
    Graph flat = Plan.unfused(plan.graph()).toGraph();
    List<Node> nodes = flat.nodes();
    List<Map<Integer, String>> reads =
        Stream.<Map<Integer, String>>generate(TreeMap::new).limit(nodes.size()).toList();
    flat.edges()
        .forEach(
            edge ->
                reads
                    .get(edge.target())
                    .put(edge.input(), nodes.get(edge.source()).id() + "." + edge.output()));
    for (int input = 0; input < flat.inputs().size(); input++) {
      for (Graph.Port target : flat.members().inputTargets().get(input)) {
        reads.get(target.node()).put(target.endpoint(), flat.inputs().get(input).name());
      }
    }
    return IntStream.range(0, nodes.size())
        .mapToObj(
            node -> nodes.get(node).id() + " " + nodes.get(node).task() + " " + reads.get(node))
        .toList();
  }

  private static Set<Set<String>> jobs(Plan plan) {
    return Set.copyOf(
        IntStream.range(0, plan.graph().tasks())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    plan::jobOf, Collectors.mapping(plan.graph()::id, Collectors.toSet())))
            .values());
  }
}
