package dev.goose.optimise;

import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/** Dissolves regions, and leaves fused jobs as they are. */
public final class GraphUnpacker implements PlanOptimiser {
  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    return plan.withoutRegions();
  }
}
