package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.internal.plan.simulate.StorageProfile;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.Arrays;

/**
 * Takes jobs apart, and lists their tasks in the order in which they were to start. Where overhead
 * is slight, that gives the same schedule; but when times differ from their estimates, a worker
 * that is ahead takes over from one that is behind.
 */
public final class JobSplitting implements PlanOptimiser {
  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    StorageProfile profile = new StorageProfile(Simulation.of(plan, cluster));
    profile.follow();
    int[] order = new int[plan.graph().tasks()];
    Arrays.setAll(order, profile::taskAt);
    return Plan.unfused(plan.graph(), order);
  }

  @Override
  public String name() {
    return "loosening";
  }
}
