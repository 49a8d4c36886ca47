package dev.goose.internal.optimise.passes;

import dev.goose.graph.Needs;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.stream.IntStream;

/**
 * Fuses all the tasks of each key of a fan-out, when there is a key for every core. A key's values
 * then never leave its worker. It needs no costs, since idle workers take calls from a long job.
 */
public final class KeyFusion implements PlanOptimiser {
  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    TaskGraph graph = plan.graph();
    int size = graph.tasksOfEachKey();
    if (size < 2 || graph.keys() < Math.max(2, cluster.cores()) || plan.jobs() < graph.tasks()) {
      return plan;
    }
    // Tasks with needs of their own may have to go to different workers.
    if (IntStream.range(0, size).anyMatch(task -> !graph.needs(task).equals(Needs.DEFAULT))) {
      return plan;
    }
    int[] ranks = new int[plan.jobs()];
    for (int job = 0; job < ranks.length; job++) {
      int task = plan.taskAt(plan.start(job));
      ranks[job] = task < size * graph.keys() ? plan.jobOf(task - task % size) : job;
    }
    return plan.regroup(ranks);
  }
}
