package dev.goose.internal.optimise;

import dev.goose.internal.optimise.passes.ChainFusion;
import dev.goose.internal.optimise.passes.DepthFirstOrder;
import dev.goose.internal.optimise.passes.KeyFusion;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.LinearFusion;
import dev.goose.optimise.PipelineTrace;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/**
 * What the optimisers for both objectives share: each makes candidate plans and picks one. If a
 * time is unknown, the only candidate fuses keys and chains.
 */
abstract sealed class StandardOptimiser implements PlanOptimiser
    permits MakespanOptimiser, StorageOptimiser {
  @Override
  public final Plan optimise(Plan plan, Cluster cluster) {
    return explain(plan, cluster).plan();
  }

  @Override
  public final Explanation explain(Plan plan, Cluster cluster) {
    Candidates candidates = new Candidates(cluster);
    PipelineTrace input = PipelineTrace.from(plan.withoutRegions());
    PipelineTrace depthFirst = input.then(new DepthFirstOrder(), cluster);
    if (plan.graph().isSequence()) {
      return candidates.explain(candidates.add("one job", depthFirst, new LinearFusion()));
    }
    // Fusion on guessed times does harm, but a chain has no parallelism to lose, nor has one key
    // among enough others.
    return candidates.explain(
        Double.isNaN(plan.graph().totalSeconds()) || plan.graph().tasks() <= 1
            ? candidates.add("chains", byKey(depthFirst, cluster), new ChainFusion())
            : choose(candidates, input, depthFirst));
  }

  @Override
  public final String name() {
    return "standard";
  }

  /** Fuses each key's tasks, if the graph says which those are. */
  static PipelineTrace byKey(PipelineTrace trace, Cluster cluster) {
    return trace.plan().graph().keys() > 1 ? trace.then(new KeyFusion(), cluster) : trace;
  }

  /** Adds candidates for tasks whose times are all known, the input among them, and picks one. */
  abstract Candidates.Candidate choose(
      Candidates candidates, PipelineTrace input, PipelineTrace depthFirst);
}
