package dev.goose.internal.optimise.search;

import dev.goose.internal.optimise.passes.Bands;
import dev.goose.internal.optimise.passes.Bands.Packing;
import dev.goose.internal.optimise.passes.CriticalPathOrder;
import dev.goose.internal.optimise.passes.Levels;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.optimise.PartitionStrategy;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.Arrays;
import java.util.List;

/**
 * Clusters across levels: changes one cut between bands, or one band's packing, at a time, and
 * keeps each change that shortens the simulated run.
 */
public final class BandSearch implements PlanOptimiser {
  private static final List<Packing> PACKINGS =
      List.of(
          waves(PartitionStrategy.BALANCED, 1),
          waves(PartitionStrategy.GREEDY, Double.POSITIVE_INFINITY),
          waves(PartitionStrategy.CONSECUTIVE, 1),
          waves(PartitionStrategy.GREEDY, 2),
          waves(PartitionStrategy.CONSECUTIVE, 2),
          waves(PartitionStrategy.CONSECUTIVE, 4),
          waves(PartitionStrategy.GREEDY, 0.75),
          waves(PartitionStrategy.GREEDY, 0.5),
          waves(PartitionStrategy.CONSECUTIVE, 0.25),
          waves(PartitionStrategy.CONSECUTIVE, 0));

  private final Levels levels;
  private final long steps;

  public BandSearch(Levels levels, long steps) {
    this.levels = levels;
    this.steps = steps;
  }

  private static Packing waves(PartitionStrategy strategy, double waves) {
    return new Packing(strategy, (cores, seconds) -> (int) (cores * waves));
  }

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    return new HillClimb(plan, cluster).run();
  }

  private final class HillClimb {
    private final Cluster cluster;
    private final Bands bands;
    private final Packing[] packings;
    private boolean[] cuts;
    private long trials;
    private Plan best;
    private double shortest = Double.POSITIVE_INFINITY;

    HillClimb(Plan plan, Cluster cluster) {
      this.cluster = cluster;
      bands = new Bands(plan, cluster, levels);
      cuts = bands.cuts();
      packings = new Packing[cuts.length];
      Arrays.fill(packings, PACKINGS.get(0));
      trials = Math.max(2, steps / Steps.ofPass(plan));
      best = plan;
    }

    Plan run() {
      boolean[] estimated = cuts;
      boolean improved = improves();
      cuts = new boolean[cuts.length];
      Arrays.fill(cuts, true);
      cuts = improves() ? cuts : estimated;
      while (improved && trials > 0) {
        improved = false;
        for (int level = 1; level < cuts.length; level++) {
          improved |= toggle(level) || (level + 1 < cuts.length && slide(level));
        }
        for (int level = 0; level < cuts.length; level++) {
          improved |= cuts[level] && repack(level);
        }
      }
      return best;
    }

    private boolean toggle(int level) {
      cuts[level] ^= true;
      boolean better = improves();
      cuts[level] ^= !better;
      return better;
    }

    /** Moves a cut by one level. */
    private boolean slide(int level) {
      if (cuts[level] == cuts[level + 1]) {
        return false;
      }
      cuts[level] ^= true;
      boolean better = toggle(level + 1);
      cuts[level] ^= !better;
      return better;
    }

    private boolean repack(int level) {
      Packing before = packings[level];
      for (Packing packing : PACKINGS) {
        Packing kept = packings[level];
        packings[level] = packing;
        packings[level] = !packing.equals(before) && improves() ? packing : kept;
      }
      return !packings[level].equals(before);
    }

    private boolean improves() {
      if (trials-- <= 0) {
        return false;
      }
      Plan plan = new CriticalPathOrder().optimise(bands.fuse(cuts, packings), cluster);
      double makespan = Simulation.of(plan, cluster).makespan();
      if (makespan >= shortest) {
        return false;
      }
      best = plan;
      shortest = makespan;
      return true;
    }
  }
}
