package dev.goose.optimise;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.graph.Cost.Dimension.TIME;
import static dev.goose.plan.Sketch.graph;
import static dev.goose.plan.Sketch.jobs;
import static dev.goose.plan.Sketch.plan;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Needs;
import dev.goose.graph.Node;
import dev.goose.internal.optimise.passes.ChainFusion;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Sketch;
import dev.goose.plan.TaskGraph;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Ways in which fusion has gone wrong in other systems. */
class FusionPitfallsTest {
  private static final Cluster CLUSTER = Cluster.local(2, 1);

  static List<Optimiser> optimisers() {
    return List.of(
        Optimiser.standard(Objective.MAKESPAN),
        Optimiser.standard(Objective.STORAGE),
        PipelineOptimiser.published());
  }

  /** dask/dask#9964. */
  @ParameterizedTest
  @MethodSource("optimisers")
  void chainsWithLongNearEqualNamesStayApart(Optimiser optimiser) {
    String text = "Na:9 Nb!:9<Na Nc:9 Nd!:9<Nc".replace("N", "n".repeat(500));
    Graph fused = optimiser.optimise(graph(text), CLUSTER);
    Graph flat = Sketch.flat(fused);
    assertThat(fused.nodes().stream().map(Node::id).distinct().count()).isEqualTo(2);
    assertThat(
            flat.members().outputSources().stream()
                .map(port -> flat.nodes().get(port.node()).id().substring(500))
                .toList())
        .containsExactly("b", "d")
        .inOrder();
  }

  /** pytorch/pytorch#57280. */
  @Test
  void aTaskIsNotFusedAroundAnother() {
    Plan plan = plan("a b<a c<a,b");
    assertThat(jobs(new ChainFusion().optimise(plan, CLUSTER))).isEqualTo("a | b | c");
    assertThrows(InvalidGraphException.class, () -> plan.regroup(new int[] {0, 1, 0}));
  }

  /** dask/dask#345. */
  @ParameterizedTest
  @MethodSource("optimisers")
  void aRequestedValueIsNotFusedAway(Optimiser optimiser) {
    Graph fused = optimiser.optimise(graph("a!:1 b!:1<a"), CLUSTER);
    assertThat(onlyJob(fused).members().outputSources())
        .containsExactly(new Port(0, 0), new Port(1, 0));
    assertThat(fused.members().outputSources()).containsExactly(new Port(0, 0), new Port(0, 1));
  }

  /** dask/dask#10646. */
  @ParameterizedTest
  @MethodSource("optimisers")
  void aValueReadTwiceIsMadeOnce(Optimiser optimiser) {
    Graph job = onlyJob(optimiser.optimise(graph("a:1 f:1<a,a"), CLUSTER));
    assertThat(job.nodes()).hasSize(2);
    assertThat(job.edges()).hasSize(2);
  }

  /** dask/dask#7036 and #9397. */
  @ParameterizedTest
  @MethodSource("optimisers")
  void needsAreKeptAndHarmlessOnesDoNotBlockFusion(Optimiser optimiser) {
    Needs capped = new Needs(1, 50, 0, List.of(), 2);
    Graph graph = graph("a:1 b:1<a", Map.of("a", capped, "b", Sketch.GPU));
    Graph job = onlyJob(optimiser.optimise(graph, Sketch.mixed(1)));
    assertThat(job.nodes().stream().map(Node::needs).toList()).containsExactly(capped, Sketch.GPU);
    assertThat(job.needs()).isEqualTo(new Needs(1, 50, 1, List.of(), 0));
  }

  @ParameterizedTest
  @MethodSource("optimisers")
  void tasksThatNoOneWorkerCanRunStayApart(Optimiser optimiser) {
    Graph graph = graph("a:1 b:1<a", Map.of("a", Sketch.SSD, "b", Sketch.GPU));
    assertThat(jobs(optimiser.optimise(Plan.of(graph), Sketch.mixed(100)))).isEqualTo("a | b");
  }

  /** dask/dask#1911. */
  @ParameterizedTest
  @MethodSource("optimisers")
  void costsStayUnderEachTasksOwnName(Optimiser optimiser) {
    Graph job = onlyJob(optimiser.optimise(graph("slow:9 fast:1<slow"), CLUSTER));
    assertThat(job.nodes().stream().map(n -> n.task() + n.cost().get(TIME).orElseThrow()).toList())
        .containsExactly("slow9.0", "fast1.0");
    assertThat(job.cost().get(TIME).orElseThrow()).isEqualTo(10);
  }

  /** pegasus-isi/pegasus#753. */
  @ParameterizedTest
  @MethodSource("optimisers")
  void aJobRunsInDependencyOrderNotAsDeclared(Optimiser optimiser) {
    assertThat(jobs(optimiser.optimise(plan("b:1<a a:1"), CLUSTER))).isEqualTo("a b");
  }

  /** dask/distributed#7188. */
  @ParameterizedTest
  @MethodSource("optimisers")
  void aLongChainDoesNotOverflowTheStack(Optimiser optimiser) {
    TaskGraph.Builder builder = TaskGraph.builder();
    for (int i = 0, value = builder.input(1); i < 30_000; i++) {
      builder.task("step", 1e-6, Needs.DEFAULT);
      builder.reads(value);
      value = builder.writes(1, false);
    }
    Graph chain = Plan.unfused(builder.build()).toGraph();
    assertThat(onlyJob(optimiser.optimise(chain, CLUSTER)).nodes()).hasSize(30_000);
  }

  /** dask/dask#10384. */
  @Test
  void reducersRunBeforeEveryRootIsLoaded() {
    Plan plan = plan("a b c d x<a,b y<c,d z<x,y");
    assertThat(jobs(Optimiser.standard(Objective.MAKESPAN).optimise(plan, CLUSTER)))
        .isEqualTo("a | b | x | c | d | y | z");
  }

  private static Graph onlyJob(Graph graph) {
    assertThat(graph.nodes()).hasSize(1);
    Graph job = (Graph) graph.nodes().get(0);
    assertThat(job.kind()).isEqualTo(Graph.Kind.FUSED);
    return job;
  }
}
