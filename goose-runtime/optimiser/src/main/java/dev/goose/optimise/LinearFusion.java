package dev.goose.optimise;

import dev.goose.internal.optimise.passes.Regions;
import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.simulate.MutablePlan;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/**
 * Fuses each region, or the whole graph if it has none, where one worker would run it no slower
 * than the cluster. Where a time is unknown, it fuses only what cannot run in parallel anyway.
 */
public final class LinearFusion implements PlanOptimiser {
  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    if (plan.graph().isSequence() && !plan.hasRegions()) {
      return plan.regroup(new int[plan.jobs()]);
    }
    return Regions.fuseEach(
        plan,
        region ->
            Double.isNaN(region.graph().totalSeconds()) && !isSerial(region)
                ? region
                : unlessSlower(region.regroup(new int[region.jobs()]), region, cluster));
  }

  /** Returns a fused plan, unless it fits no worker or is slower than the original. */
  static Plan unlessSlower(Plan fused, Plan original, Cluster cluster) {
    double limit = new Simulation(new MutablePlan(original, cluster, 0)).run() * (1 + 1e-9);
    return Double.isFinite(new Simulation(new MutablePlan(fused, cluster, 0)).run(limit))
        ? fused
        : original;
  }

  private static boolean isSerial(Plan plan) {
    Adjacency children = plan.links().children();
    for (int job = 0; job + 1 < plan.jobs(); job++) {
      if (children.count(job) == 0 || children.at(children.start(job)) != job + 1) {
        return false;
      }
    }
    return true;
  }
}
