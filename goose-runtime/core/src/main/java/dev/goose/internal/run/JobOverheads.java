package dev.goose.internal.run;

import dev.goose.internal.schedule.Lookahead;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Simulator;

/**
 * What a plan's jobs cost to hand out. The optimiser's model charges each job a whole round trip,
 * but the scheduler sends brief jobs together, so each costs only a share of one.
 */
final class JobOverheads {
  /** What a job adds to a request that carries others, as a part of a round trip. */
  private static final double SHARE_IN_A_BATCH = 0.05;

  private JobOverheads() {}

  /**
   * Returns the cluster for which to optimise a plan. Jobs that join others' values are charged
   * their share, or the optimiser would run them all on one worker. The rest lose nothing by being
   * fused, so they are charged in full.
   */
  static Cluster toOptimise(Plan unfused, Cluster cluster) {
    return cluster.locality() && isTimed(unfused) ? shared(unfused, cluster, 1) : cluster;
  }

  /** Returns how long a plan should take, or NaN if some task's time is unknown. */
  static double predictSeconds(Plan plan, Cluster cluster) {
    if (!isTimed(plan)) {
      return Double.NaN;
    }
    Cluster batched = shared(plan, cluster, SHARE_IN_A_BATCH);
    double restOfFirstTrip = cluster.overheadSeconds() - batched.overheadSeconds();
    return Simulator.predict(plan, batched).makespan() + restOfFirstTrip;
  }

  private static boolean isTimed(Plan plan) {
    return !Double.isNaN(plan.graph().totalSeconds());
  }

  /** Returns a cluster whose overhead is the mean share of a plan's jobs. */
  private static Cluster shared(Plan plan, Cluster cluster, double shareOfOthers) {
    double batchSeconds = Scheduler.OVERHEADS_IN_A_BATCH * cluster.overheadSeconds();
    double shares = 0;
    for (int job = 0; job < plan.jobs(); job++) {
      double least =
          plan.links().parents().count(job) > 1 ? Lookahead.SHARE_OF_A_ROUND_TRIP : shareOfOthers;
      double seconds = secondsOf(plan, job);
      shares += seconds >= batchSeconds ? 1 : Math.max(least, seconds / batchSeconds);
    }
    double overhead = cluster.overheadSeconds() * shares / Math.max(1, plan.jobs());
    return new Cluster(cluster.pools(), overhead, cluster.bytesPerSecond(), cluster.locality());
  }

  private static double secondsOf(Plan plan, int job) {
    double seconds = 0;
    for (int position = plan.start(job); position < plan.end(job); position++) {
      seconds += plan.graph().seconds(plan.taskAt(position));
    }
    return seconds;
  }
}
