package dev.goose.internal.optimise.search;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.GraphIndex;
import dev.goose.internal.plan.Waits;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;

/** Makespans that cannot be beaten, and so at which to stop trying. */
public final class LowerBound {
  private LowerBound() {}

  /**
   * For any plan: an overhead, and the longest path, or all the work or one task's shared evenly.
   */
  public static double of(TaskGraph graph, Cluster cluster) {
    Adjacency parents = graph.index().links().parents();
    double[] done = new double[graph.tasks()];
    double[] queued = new double[graph.limited() ? graph.tasks() : 0];
    double longest = 0;
    for (int task = 0; task < done.length; task++) {
      for (int i = parents.start(task); i < parents.end(task); i++) {
        done[task] = Math.max(done[task], done[parents.at(i)]);
      }
      done[task] += graph.seconds(task);
      longest = Math.max(longest, done[task]);
      int limit = graph.index().limit(task);
      if (limit != GraphIndex.UNLIMITED) {
        queued[limit] += graph.seconds(task) / graph.needs(limit).limit();
        longest = Math.max(longest, queued[limit]);
      }
    }
    return cluster.overheadSeconds()
        + Math.max(longest / cluster.topSpeed(), graph.computingSeconds() / cluster.throughput());
  }

  /** For any order of a plan's jobs: their overheads and all the work, shared evenly. */
  public static double of(Plan plan, Cluster cluster) {
    return Waits.jobsOnCores(plan) * cluster.overheadSeconds() / cluster.cores()
        + plan.graph().computingSeconds() / cluster.throughput();
  }

  /**
   * For any order of a plan's jobs, if each takes as long as it did in a schedule. An only source
   * and an only sink run alone, and the rest at best share the cores evenly.
   */
  public static double ofOrders(Plan plan, Simulation schedule, Cluster cluster) {
    int sources = 0;
    int sinks = 0;
    for (int job = 0; job < plan.jobs(); job++) {
      sources += plan.links().parents().count(job) == 0 ? 1 : 0;
      sinks += plan.links().children().count(job) == 0 ? 1 : 0;
    }
    int last = plan.jobs() - 1;
    double alone = sources == 1 ? schedule.end(0) : 0;
    alone += sinks == 1 && last > 0 ? schedule.end(last) - schedule.start(last) : 0;
    return alone + Math.max(0, schedule.busy() - alone) / cluster.cores();
  }
}
