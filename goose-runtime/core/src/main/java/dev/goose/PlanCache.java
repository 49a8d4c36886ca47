package dev.goose;

import dev.goose.plan.Cluster;
import dev.goose.program.Block;
import dev.goose.schedule.Extent;
import java.util.List;

/**
 * The plans of one route's stages, kept while the costs that they rest on hold, so that a repeat
 * run of many tiny tasks does not spend its time on planning. Thread-safe.
 */
final class PlanCache {
  private static final int MOST_PLANS = 256;
  private static final double LARGEST_DRIFT = 2;

  /** Times this brief are mostly the scheduler's and the clock's, so they count as alike. */
  private static final double NOISE_SECONDS = 1e-6;

  record Shape(Block block, Extent extent) {
    // Written out, as linking the first method that a record derives adds 20 ms to a JVM's start.
    @Override
    public int hashCode() {
      return 31 * block.hashCode() + extent.hashCode();
    }
  }

  private List<Cluster.Pool> workers = List.of();
  private double overhead;
  private double[] basis = {};
  private Recent<Shape, PlannedStage> plans = new Recent<>(MOST_PLANS);

  /**
   * Returns the plans that were made for these workers and about these times, which are NaN where
   * unknown.
   */
  synchronized Recent<Shape, PlannedStage> madeFor(Cluster cluster, double[] seconds) {
    if (!cluster.pools().equals(workers)
        || differ(cluster.overheadSeconds(), overhead)
        || hasDrifted(seconds)) {
      overhead = cluster.overheadSeconds();
      workers = cluster.pools();
      basis = seconds;
      plans = new Recent<>(MOST_PLANS);
    }
    return plans;
  }

  private boolean hasDrifted(double[] seconds) {
    if (basis.length != seconds.length) {
      return true;
    }
    for (int i = 0; i < seconds.length; i++) {
      if (differ(seconds[i], basis[i])) {
        return true;
      }
    }
    return false;
  }

  private static boolean differ(double seconds, double before) {
    double ratio = (seconds + NOISE_SECONDS) / (before + NOISE_SECONDS);
    return Double.isNaN(seconds) != Double.isNaN(before)
        || ratio > LARGEST_DRIFT
        || ratio < 1 / LARGEST_DRIFT;
  }
}
