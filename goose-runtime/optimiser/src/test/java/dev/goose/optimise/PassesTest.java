package dev.goose.optimise;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.plan.Sketch.jobs;
import static dev.goose.plan.Sketch.plan;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.internal.optimise.passes.BandDecomposer;
import dev.goose.internal.optimise.passes.Batching;
import dev.goose.internal.optimise.passes.ChainDecomposer;
import dev.goose.internal.optimise.passes.CriticalPathOrder;
import dev.goose.internal.optimise.passes.DegreeDecomposer;
import dev.goose.internal.optimise.passes.DepthFirstOrder;
import dev.goose.internal.optimise.passes.ForkJoinDecomposer;
import dev.goose.internal.optimise.passes.FrugalOrder;
import dev.goose.internal.optimise.search.MakespanSearch;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Simulator;
import dev.goose.plan.Sketch;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Each pass by itself, as a plan before and after. */
class PassesTest {
  private static final Cluster FREE = Cluster.local(2, 0);
  private static final Cluster DEAR = Cluster.local(2, 10);
  private static final String STAR = "a:1 b:30<a c:20<a d:20<a e:10<a f:1<b,c,d,e";

  @Test
  void chainDecomposerStopsAtForksAndJoins() {
    assertThat(run("a b<a c<b d<b e<d f<c,e", FREE, new ChainDecomposer()))
        .isEqualTo("a*0 | b*0 | c | d*3 | e*3 | f");
  }

  @Test
  void degreeDecomposerMarksOneLevelOfAHubsBranches() {
    String graph = "a b<a c<a d<a,c x y z<x,y";
    assertThat(run(graph, FREE, new DegreeDecomposer()))
        .isEqualTo("a | b*1 | c*1 | d | x*4 | y*4 | z");
    assertThat(run(graph, FREE, new DegreeDecomposer(3)))
        .isEqualTo("a | b*1 | c*1 | d | x | y | z");
  }

  @Test
  void forkJoinDecomposerFindsBranchesOfAnyShapeAndWorksOutwards() {
    assertThat(run("a b<a c<a d<b,c e<a,c f<d,e g<f", FREE, new ForkJoinDecomposer()))
        .isEqualTo("a | b*1 | c*1 | d*1 | e*1 | f | g");
    assertThat(run("a b<a p<b q<b r<p,q c<a d<r,c", FREE, new ForkJoinDecomposer()))
        .isEqualTo("a | b | p*2 | q*2 | r | c | d");
    assertThat(run("a x b<a,x c<a d<b,c", FREE, new ForkJoinDecomposer())).doesNotContain("*");
  }

  @Test
  void bandDecomposerJoinsLevelsOnlyWhereThatPays() {
    String graph = "a:9 b:9 c:1<a d:1<b e:1<c,d";
    assertThat(run(graph, Cluster.local(2, 1), new BandDecomposer()))
        .isEqualTo("a*0 | b*0 | c*0 | d*0 | e");
    assertThat(run(graph, Cluster.local(2, 20), new BandDecomposer()))
        .isEqualTo("a*0 | b*0 | c*0 | d*0 | e*0");
  }

  @Test
  void linearFusionFusesWhereOneWorkerCostsLess() {
    String diamond = "a:1 b:5/1<a c:5/1<a d:1<b,c";
    assertThat(run(diamond, FREE, new LinearFusion())).isEqualTo("a | b | c | d");
    assertThat(run(diamond, DEAR, new LinearFusion())).isEqualTo("a b c d");
    assertThat(run(diamond, Cluster.uniform(2, 0, 0.1), new LinearFusion())).isEqualTo("a b c d");
  }

  @Test
  void withoutTimesOnlyChainsAreFused() {
    assertThat(run("a b<a c<b d<b", DEAR, PipelineOptimiser.published())).isEqualTo("a b | c | d");
    assertThat(run("a b<a c<a", DEAR, new LinearFusion(), new Batching())).isEqualTo("a | b | c");
  }

  @Test
  void thePublishedPipelinePacksAStarBiggestIntoSmallest() {
    assertThat(run(STAR, DEAR, PipelineOptimiser.published())).isEqualTo("a | b e | c d | f");
  }

  @Test
  void branchFusionMakesTheGroupsThatItIsAskedForAndKeepsTheRegion() {
    assertThat(
            run(STAR, FREE, new DegreeDecomposer(), new BranchFusion(PartitionStrategy.GREEDY, 3)))
        .isEqualTo("a | b*1 | c e*1 | d*1 | f");
  }

  @Test
  void balancingBeatsGreedyOnItsWorstCaseAndNeverLoses() {
    double[] worst = {3, 3, 2, 2, 2};
    assertThat(heaviest(PartitionStrategy.GREEDY, worst, 2)).isEqualTo(7);
    assertThat(heaviest(PartitionStrategy.BALANCED, worst, 2)).isEqualTo(6);
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 200; trial++) {
      double[] weights = random.ints(1 + trial, 0, 100).asDoubleStream().toArray();
      int groups = 1 + random.nextInt(9);
      assertThat(heaviest(PartitionStrategy.BALANCED, weights, groups))
          .isAtMost(heaviest(PartitionStrategy.GREEDY, weights, groups));
    }
  }

  @Test
  void consecutiveKeepsNeighboursTogether() {
    assertThat(PartitionStrategy.CONSECUTIVE.partition(new double[] {4, 1, 1, 2, 2, 2}, 3))
        .isEqualTo(new int[] {0, 1, 1, 1, 2, 2});
  }

  @Test
  void criticalPathOrderStartsTheLongestPathFirst() {
    assertThat(run("a:3 b:3 c:1 d:5<c", FREE, new CriticalPathOrder())).isEqualTo("c | d | a | b");
  }

  @Test
  void depthFirstTakesTheHungriestBranchFirst() {
    assertThat(run("a/50 big/100 b/1<big c<a,b", FREE, new DepthFirstOrder()))
        .isEqualTo("big | b | a | c");
  }

  @Test
  void depthFirstFinishesWithAValueThatTwoResultsRead() {
    String graph = "l1 l2 x1<l1 x2<l2 y1<l1 y2<l2 xs<x1,x2 ys<y1,y2";
    assertThat(run(graph, FREE, new DepthFirstOrder())).startsWith("l1 | x1 | y1 | l2");
  }

  @Test
  void frugalOrderFreesBeforeItWrites() {
    assertThat(run("a/9 b/5 c/1<a d/1<b e<c,d", FREE, new FrugalOrder()))
        .isEqualTo("b | d | a | c | e");
  }

  @Test
  void makespanSearchFindsThePackingThatListSchedulingMisses() {
    Plan found =
        new MakespanSearch(200_000).optimise(plan("a:3 b:3 c:2 d:2 e:2"), Cluster.local(2, 1));
    assertThat(Simulator.predict(found, Cluster.local(2, 1)).makespan()).isEqualTo(7);
  }

  @Test
  void theComparatorPicksAmongPipelinesAndTheUnchangedPlan() {
    Optimiser serial =
        (graph, cluster) -> graph.toBuilder().build(Graph.Kind.FUSED, graph.members());
    List<Optimiser> pipelines = List.of(serial, PipelineOptimiser.published());
    assertThat(run(STAR, DEAR, new ParallelOptimiser(pipelines, CostComparator.MAKESPAN)))
        .isEqualTo("a | b e | c d | f");
    for (CostComparator thrifty : List.of(CostComparator.WORKER_TIME, CostComparator.MONEY)) {
      assertThat(run(STAR, DEAR, new ParallelOptimiser(pipelines, thrifty)))
          .isEqualTo("a b c d e f");
    }
    assertThat(run(STAR, FREE, new ParallelOptimiser(List.of(serial), CostComparator.MAKESPAN)))
        .isEqualTo(jobs(plan(STAR)));
    List<Optimiser> orders = List.of(new CriticalPathOrder(), new DepthFirstOrder());
    assertThat(
            run(
                "a:1/9 b:1/9 c:1<a d:1<b",
                Cluster.local(1, 0),
                new ParallelOptimiser(orders, CostComparator.STORAGE)))
        .isEqualTo("a | c | b | d");
  }

  @Test
  void anExplanationKeepsEveryStep() {
    Explanation explanation =
        new ParallelOptimiser(List.of(PipelineOptimiser.published()), CostComparator.MAKESPAN)
            .explain(plan(STAR), DEAR);
    assertThat(explanation.pipelines().stream().map(PipelineTrace::name).toList())
        .containsExactly("published", "unchanged");
    assertThat(
            explanation.pipelines().get(0).steps().stream()
                .map(step -> step.pass() + ": " + jobs(step.plan()))
                .toList())
        .containsAtLeast(
            "input: a | b | c | d | e | f",
            "degree-decomposer: a | b*1 | c*1 | d*1 | e*1 | f",
            "branch-fusion: a | b e*1 | c d*1 | f",
            "graph-unpacker: a | b e | c d | f")
        .inOrder();
  }

  @Test
  void anOptimiserThatLosesATaskIsCaught() {
    Optimiser careless = (graph, cluster) -> Sketch.graph("a");
    assertThat(
            assertThrows(InvalidGraphException.class, () -> careless.optimise(plan("a b<a"), FREE)))
        .hasMessageThat()
        .contains("the task 'b' is missing");
  }

  private static String run(String graph, Cluster cluster, Optimiser... passes) {
    return jobs(PipelineOptimiser.of("test", passes).optimise(plan(graph), cluster));
  }

  private static double heaviest(PartitionStrategy strategy, double[] weights, int groups) {
    int[] groupOf = strategy.partition(weights, groups);
    double[] loads = new double[groups];
    for (int item = 0; item < weights.length; item++) {
      loads[groupOf[item]] += weights[item];
    }
    return Arrays.stream(loads).max().orElseThrow();
  }
}
