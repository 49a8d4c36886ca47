package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.GraphIndex;
import dev.goose.internal.plan.Waits;
import dev.goose.internal.plan.simulate.MutablePlan;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;

/**
 * Lists first the jobs with the longest path still ahead of them, overheads and transfers included.
 * The calls that queue behind a job for a permit are ahead of it too.
 *
 * @param urgency infinite for that rule alone. Otherwise a job keeps its present place unless, with
 *     its path stretched by this factor, it would start too late there. That keeps most of an order
 *     that is good for storage, and still leaves no long job to the end.
 */
public record CriticalPathOrder(double urgency) implements PlanOptimiser {
  /** Refuses an urgency that is not positive. */
  public CriticalPathOrder {
    if (Double.isNaN(urgency) || urgency <= 0) {
      throw new IllegalArgumentException("urgency must be above 0, but is " + urgency);
    }
  }

  /** Orders by critical path alone. */
  public CriticalPathOrder() {
    this(Double.POSITIVE_INFINITY);
  }

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    MutablePlan mutable = new MutablePlan(plan, cluster, 0);
    Adjacency children = plan.links().children();
    double[] ahead = new double[plan.jobs()];
    double[] queued = new double[plan.graph().limited() ? plan.graph().tasks() : 0];
    for (int job = ahead.length - 1; job >= 0; job--) {
      for (int i = children.start(job); i < children.end(job); i++) {
        ahead[job] = Math.max(ahead[job], ahead[children.at(i)]);
      }
      ahead[job] += mutable.duration(job) + (queued.length == 0 ? 0 : behind(plan, job, queued));
    }
    if (Double.isFinite(urgency)) {
      // Both are times before the end of the run: of the job's present place, and of its deadline.
      double listed = 0;
      for (int job = ahead.length - 1; job >= 0; job--) {
        listed += Waits.holdsCore(plan, job) ? mutable.duration(job) / cluster.cores() : 0;
        ahead[job] = Math.max(listed, urgency * ahead[job]);
      }
    }
    return plan.regroup(IndexSort.places(IndexSort.descending(ahead)));
  }

  /** Returns how long the calls of later jobs take that queue behind a job's, and adds its own. */
  private static double behind(Plan plan, int job, double[] queued) {
    TaskGraph graph = plan.graph();
    double longest = 0;
    for (int position = plan.start(job); position < plan.end(job); position++) {
      int task = plan.taskAt(position);
      int limit = graph.index().limit(task);
      if (limit != GraphIndex.UNLIMITED && !Double.isNaN(graph.seconds(task))) {
        longest = Math.max(longest, queued[limit]);
        queued[limit] += graph.seconds(task) / graph.needs(limit).limit();
      }
    }
    return longest;
  }
}
