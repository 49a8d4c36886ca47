package dev.goose.internal.run;

import dev.goose.internal.schedule.Scheduler;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Simulator;

/**
 * How long a stage's plan should take. The optimiser's model charges each job a whole round trip,
 * but the scheduler sends brief jobs together, so this charges each only its share.
 */
final class Prediction {
  /** What a job adds to a request that carries others, as a part of a round trip. */
  private static final double SHARE_IN_A_BATCH = 0.05;

  /** The same for one that may wait for a value from another worker. */
  private static final double SHARE_WITH_A_MESSAGE = 0.5;

  private Prediction() {}

  /** Returns NaN if some task's time is unknown. */
  static double secondsOf(Plan plan, Cluster cluster) {
    if (Double.isNaN(plan.graph().totalSeconds())) {
      return Double.NaN;
    }
    double roundTrip = cluster.overheadSeconds();
    double shares = 0;
    for (int job = 0; job < plan.jobs(); job++) {
      shares += shareOf(plan, job, Scheduler.OVERHEADS_IN_A_BATCH * roundTrip);
    }
    double overhead = roundTrip * shares / Math.max(1, plan.jobs());
    var batched =
        new Cluster(cluster.pools(), overhead, cluster.bytesPerSecond(), cluster.locality());
    return Simulator.predict(plan, batched).makespan() + roundTrip - overhead;
  }

  private static double shareOf(Plan plan, int job, double batchSeconds) {
    double seconds = 0;
    for (int position = plan.start(job); position < plan.end(job); position++) {
      seconds += plan.graph().seconds(plan.taskAt(position));
    }
    if (seconds >= batchSeconds) {
      return 1;
    }
    boolean joins = plan.links().parents().count(job) > 1;
    return Math.max(joins ? SHARE_WITH_A_MESSAGE : SHARE_IN_A_BATCH, seconds / batchSeconds);
  }
}
