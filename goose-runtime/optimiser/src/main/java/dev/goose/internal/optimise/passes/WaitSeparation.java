package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Waits;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/** Undoes any fusion that would have a wait hold a core, or waits run in turn. */
public final class WaitSeparation implements PlanOptimiser {
  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    return Waits.separate(plan);
  }
}
