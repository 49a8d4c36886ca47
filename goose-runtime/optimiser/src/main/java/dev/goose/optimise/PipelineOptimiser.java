package dev.goose.optimise;

import dev.goose.internal.optimise.passes.ChainDecomposer;
import dev.goose.internal.optimise.passes.DegreeDecomposer;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.List;

/** Runs optimisers in sequence, each on what the last returned. */
public record PipelineOptimiser(String name, List<Optimiser> passes) implements PlanOptimiser {
  /** Copies the passes. */
  public PipelineOptimiser {
    passes = List.copyOf(passes);
  }

  /** Returns a pipeline of some passes. */
  public static PipelineOptimiser of(String name, Optimiser... passes) {
    return new PipelineOptimiser(name, List.of(passes));
  }

  /** Returns the pipeline that IMC published: chains are fused, and then the branches of hubs. */
  public static PipelineOptimiser published() {
    return of(
        "published",
        new ChainDecomposer(),
        new LinearFusion(),
        new GraphUnpacker(),
        new DegreeDecomposer(),
        new BranchFusion(PartitionStrategy.GREEDY),
        new GraphUnpacker());
  }

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    Plan result = plan;
    for (Optimiser pass : passes) {
      result = pass.optimise(result, cluster);
    }
    return result;
  }
}
