package dev.goose.internal.optimise.passes;

import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/** Fuses every chain. That loses no parallelism, so it needs no costs. */
public final class ChainFusion implements PlanOptimiser {
  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    int[] heads = new ChainDecomposer().regions(plan, cluster);
    for (int job = 0; job < heads.length; job++) {
      if (heads[job] != job) {
        return plan.regroup(heads);
      }
    }
    return plan.withoutRegions();
  }
}
