package dev.goose.optimise;

import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/**
 * Marks regions, in place of any that were there, for {@link LinearFusion} and {@link BranchFusion}
 * to optimise as whole graphs. {@link GraphUnpacker} dissolves them again.
 */
public interface Decomposer extends PlanOptimiser {
  /** Returns a label for each job, as {@link Plan#withRegions} takes them. */
  int[] regions(Plan plan, Cluster cluster);

  @Override
  default Plan optimise(Plan plan, Cluster cluster) {
    return plan.withRegions(regions(plan, cluster));
  }
}
