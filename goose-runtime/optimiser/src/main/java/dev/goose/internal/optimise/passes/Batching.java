package dev.goose.internal.optimise.passes;

import dev.goose.optimise.PartitionStrategy;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.Arrays;

/**
 * Fuses neighbours across levels, only as far as hides the overhead, in time linear in the graph.
 * Real times vary, so it leaves as many jobs as it can afford. It does nothing if a time is
 * unknown.
 */
public final class Batching implements PlanOptimiser {
  /** Returns whether a plan's jobs are, on average, too short to hide their overhead. */
  public static boolean helps(Plan plan, Cluster cluster) {
    return plan.jobs() > 1
        && plan.jobs() * Bands.TARGET_OVERHEADS * cluster.overheadSeconds()
            > 2 * plan.graph().totalSeconds();
  }

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    if (Double.isNaN(plan.graph().totalSeconds())) {
      return plan;
    }
    Bands bands = new Bands(plan, cluster, Levels.EARLY);
    boolean[] cuts = bands.cuts();
    Bands.Packing[] packings = new Bands.Packing[cuts.length];
    Arrays.fill(
        packings,
        new Bands.Packing(PartitionStrategy.CONSECUTIVE, new Waves(cluster.overheadSeconds())));
    return bands.fuse(cuts, packings);
  }

  /**
   * Makes a whole number of jobs for each core, each long enough to hide its overhead; or fewer
   * jobs than cores, if they would be mostly overhead.
   */
  private record Waves(double overhead) implements Components.Width {
    @Override
    public int jobs(int cores, double seconds) {
      double waves = Math.max(1, Math.floor(seconds / (cores * Bands.TARGET_OVERHEADS * overhead)));
      return (int) Math.min(cores * waves, Math.ceil(seconds / overhead));
    }
  }
}
