package dev.goose.optimise;

import dev.goose.plan.Adjacency;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;

/** Makespans that cannot be beaten, and so at which to stop trying. */
final class LowerBound {
  private LowerBound() {}

  /** For any plan: an overhead, and the longest path or all the work shared evenly. */
  static double of(TaskGraph graph, Cluster cluster) {
    Adjacency parents = graph.wiring().links().parents();
    double[] done = new double[graph.tasks()];
    double longest = 0;
    for (int task = 0; task < done.length; task++) {
      for (int i = parents.start(task); i < parents.end(task); i++) {
        done[task] = Math.max(done[task], done[parents.at(i)]);
      }
      done[task] += graph.seconds(task);
      longest = Math.max(longest, done[task]);
    }
    return cluster.overheadSeconds()
        + Math.max(longest / cluster.topSpeed(), graph.totalSeconds() / cluster.throughput());
  }

  /** For any order of a plan's jobs: their overheads and all the work, shared evenly. */
  static double of(Plan plan, Cluster cluster) {
    return plan.jobs() * cluster.overheadSeconds() / cluster.cores()
        + plan.graph().totalSeconds() / cluster.throughput();
  }
}
