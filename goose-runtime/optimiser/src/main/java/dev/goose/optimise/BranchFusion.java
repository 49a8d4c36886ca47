package dev.goose.optimise;

import dev.goose.internal.optimise.passes.Components;
import dev.goose.internal.optimise.passes.Regions;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/**
 * Packs the independent branches of each region, or of the whole graph if it has none, into fewer
 * jobs. A branch is a single job, or several that are connected.
 *
 * @param groups how many jobs to make; or 0 for one a core, and then only where times are known and
 *     the region would run no slower
 */
public record BranchFusion(PartitionStrategy strategy, int groups) implements PlanOptimiser {
  /** Refuses a negative number of groups. */
  public BranchFusion {
    if (groups < 0) {
      throw new IllegalArgumentException("groups must not be negative, but is " + groups);
    }
  }

  /** Makes a job for each core, where that helps. */
  public BranchFusion(PartitionStrategy strategy) {
    this(strategy, 0);
  }

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    return Regions.fuseEach(plan, region -> fuse(region, cluster));
  }

  private Plan fuse(Plan region, Cluster cluster) {
    if (groups == 0 && Double.isNaN(region.graph().totalSeconds())) {
      return region;
    }
    Components branches = new Components(region, cluster);
    for (int job = 0; job < region.jobs(); job++) {
      branches.add(job);
    }
    int[] ranks = new int[region.jobs()];
    branches.pack(strategy, (cores, seconds) -> groups == 0 ? cores : groups, ranks);
    Plan fused = region.regroup(ranks);
    return groups == 0 ? LinearFusion.unlessSlower(fused, region, cluster) : fused;
  }
}
