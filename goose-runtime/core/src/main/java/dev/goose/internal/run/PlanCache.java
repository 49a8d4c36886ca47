package dev.goose.internal.run;

import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.stage.Extent;
import dev.goose.internal.stage.Window;
import dev.goose.internal.storage.LruCache;
import dev.goose.plan.Cluster;
import java.util.List;

/**
 * The plans of one request's stages, kept while the costs that they rest on hold, so that a repeat
 * run of many tiny tasks does not spend its time on planning. Thread-safe.
 */
final class PlanCache {
  /** How many calls of fan-outs it keeps plans for, in about 50 MB or a twentieth of the heap. */
  private static final int MOST_CALLS =
      (int) Math.min(600_000, Runtime.getRuntime().maxMemory() / 1_700);

  private static final int CALLS_THAT_ANY_PLAN_COUNTS_AS = 1_000;
  private static final double LARGEST_DRIFT = 2;

  /** Times this brief are mostly the scheduler's and the clock's, so they count as alike. */
  private static final double NOISE_SECONDS = 1e-6;

  record Shape(StageTemplate template, Extent extent, Window window) {}

  private List<Cluster.Pool> workers = List.of();
  private double overhead;
  private double[] basis = {};
  private LruCache<Shape, PlannedStage> plans = none();

  /**
   * Returns the plans that were made for these workers and about these times, which are NaN where
   * unknown.
   */
  synchronized LruCache<Shape, PlannedStage> madeFor(Cluster cluster, double[] seconds) {
    if (!cluster.pools().equals(workers)
        || differ(cluster.overheadSeconds(), overhead)
        || hasDrifted(seconds)) {
      overhead = cluster.overheadSeconds();
      workers = cluster.pools();
      basis = seconds;
      plans = none();
    }
    return plans;
  }

  private static LruCache<Shape, PlannedStage> none() {
    // A plan for one key is no larger than the program, and must stay however large that is.
    return new LruCache<>(
        MOST_CALLS,
        plan ->
            CALLS_THAT_ANY_PLAN_COUNTS_AS
                + (plan.window().width() > 1 ? plan.schedule().calls() : 0),
        stage -> {});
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
