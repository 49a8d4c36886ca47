package dev.goose.optimise;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.internal.optimise.passes.BandDecomposer;
import dev.goose.internal.optimise.passes.Batching;
import dev.goose.internal.optimise.passes.ChainDecomposer;
import dev.goose.internal.optimise.passes.ChainFusion;
import dev.goose.internal.optimise.passes.CriticalPathOrder;
import dev.goose.internal.optimise.passes.DegreeDecomposer;
import dev.goose.internal.optimise.passes.DepthFirstOrder;
import dev.goose.internal.optimise.passes.ForkJoinDecomposer;
import dev.goose.internal.optimise.passes.FrugalOrder;
import dev.goose.internal.optimise.passes.JobSplitting;
import dev.goose.internal.optimise.passes.Levels;
import dev.goose.internal.optimise.search.BandSearch;
import dev.goose.internal.optimise.search.MakespanSearch;
import dev.goose.internal.optimise.search.StorageSearch;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Prediction;
import dev.goose.plan.Simulator;
import dev.goose.plan.Sketch;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class CompositionPropertyTest {
  private static final Effort EFFORT = new Effort(600_000, 600_000);
  private static final List<Optimiser> PASSES =
      List.of(
          new ChainDecomposer(),
          new DegreeDecomposer(),
          new ForkJoinDecomposer(),
          new BandDecomposer(),
          new GraphUnpacker(),
          new LinearFusion(),
          new BranchFusion(PartitionStrategy.GREEDY),
          new BranchFusion(PartitionStrategy.BALANCED, 2),
          new BranchFusion(PartitionStrategy.CONSECUTIVE, 1),
          new ChainFusion(),
          new Batching(),
          new BandSearch(Levels.LATE, 50_000),
          new BandSearch(Levels.NEEDED, 50_000),
          new JobSplitting(),
          new DepthFirstOrder(),
          new FrugalOrder(),
          new CriticalPathOrder(),
          new CriticalPathOrder(1),
          new MakespanSearch(50_000),
          new StorageSearch(50_000),
          Optimiser.standard(Objective.MAKESPAN, EFFORT),
          Optimiser.standard(Objective.STORAGE, EFFORT),
          new ParallelOptimiser(List.of(PipelineOptimiser.published()), CostComparator.MONEY),
          (graph, cluster) -> graph);

  /** A graph is checked for cycles as it is made, at every level, and so are its jobs. */
  @Test
  void anyCompositionIsTheSameComputation() {
    for (int seed = 0; seed < 1_500; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Graph graph = Sketch.random(random, random.nextInt(40), seed % 5 > 0, seed % 3 == 0);
      Cluster cluster = cluster(random);
      Optimiser[] passes =
          random
              .ints(1 + random.nextInt(6), 0, PASSES.size())
              .mapToObj(PASSES::get)
              .toArray(Optimiser[]::new);

      Graph result = graph;
      for (Optimiser pass :
          seed % 2 == 0 ? List.of(passes) : List.of(PipelineOptimiser.of("p", passes))) {
        result = pass.optimise(result, cluster);
      }

      Graph flat = Sketch.flat(result);
      assertWithMessage("seed %s", seed)
          .that(flat.nodes())
          .containsExactlyElementsIn(graph.nodes());
      assertWithMessage("seed %s", seed).that(wires(flat)).containsExactlyElementsIn(wires(graph));
      assertWithMessage("seed %s: every job fits a worker and runs", seed)
          .that(Simulation.of(Plan.of(result), cluster).started())
          .isEqualTo(Plan.of(result).jobs());
    }
  }

  @Test
  void theStandardPlanIsReproducibleAndNeverWorseThanItsInput() {
    for (int seed = 0; seed < 300; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Plan input = Plan.of(Sketch.random(random, 1 + random.nextInt(40), true, seed % 3 == 0));
      Cluster cluster = cluster(random);
      Prediction before = Simulator.predict(input, cluster);
      for (Objective objective : Objective.values()) {
        Optimiser optimiser = Optimiser.standard(objective, EFFORT);
        Plan plan = optimiser.optimise(input, cluster);
        Prediction after = Simulator.predict(plan, cluster);
        double slack = objective == Objective.STORAGE ? Double.POSITIVE_INFINITY : 1.02;
        boolean paidFor = after.peakBytes() < before.peakBytes();

        assertWithMessage("seed %s, %s", seed, objective)
            .that(after.makespan())
            .isAtMost((before.makespan() + 1e-6) * (paidFor ? slack : 1));
        if (objective == Objective.STORAGE) {
          assertWithMessage("seed %s", seed).that(after.peakBytes()).isAtMost(before.peakBytes());
        }
        assertWithMessage("seed %s, %s", seed, objective)
            .that(Sketch.jobs(optimiser.optimise(input, cluster)))
            .isEqualTo(Sketch.jobs(plan));
      }
    }
  }

  private static Cluster cluster(SplittableRandom random) {
    double overhead = List.of(0.0, 0.01, 1.0, 50.0).get(random.nextInt(4));
    return switch (random.nextInt(4)) {
      case 0 -> Cluster.local(1 + random.nextInt(4), overhead);
      case 1 -> Sketch.mixed(overhead).withLocality(random.nextBoolean());
      default ->
          Cluster.uniform(1 + random.nextInt(4), overhead, 50).withLocality(random.nextBoolean());
    };
  }

  /** Returns every edge and mapped endpoint, by id and position. */
  private static List<String> wires(Graph graph) {
    List<String> wires = new ArrayList<>();
    graph
        .edges()
        .forEach(
            edge ->
                wires.add(
                    name(graph, new Port(edge.source(), edge.output()))
                        + ">"
                        + name(graph, new Port(edge.target(), edge.input()))
                        + edge.cost()));
    for (int input = 0; input < graph.inputs().size(); input++) {
      for (Port port : graph.members().inputTargets().get(input)) {
        wires.add(input + graph.inputs().get(input).name() + ">" + name(graph, port));
      }
    }
    for (int output = 0; output < graph.outputs().size(); output++) {
      Port port = graph.members().outputSources().get(output);
      wires.add(name(graph, port) + ">" + output + graph.outputs().get(output).name());
    }
    return wires;
  }

  private static String name(Graph graph, Port port) {
    return graph.nodes().get(port.node()).id() + "." + port.endpoint();
  }
}
