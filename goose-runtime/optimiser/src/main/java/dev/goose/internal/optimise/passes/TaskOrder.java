package dev.goose.internal.optimise.passes;

import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;

/** A pass that orders tasks. Jobs stay whole, and each is listed where its last task falls. */
interface TaskOrder extends PlanOptimiser {
  /** Returns every task, each after those that it reads. */
  int[] order(TaskGraph graph);

  @Override
  default Plan optimise(Plan plan, Cluster cluster) {
    int[] order = order(plan.graph());
    Plan ordered = Plan.unfused(plan.graph(), order);
    if (plan.jobs() == order.length) {
      return ordered;
    }
    int[] last = new int[plan.jobs()];
    for (int position = 0; position < order.length; position++) {
      last[plan.jobOf(order[position])] = position;
    }
    int[] ranks = new int[order.length];
    for (int position = 0; position < order.length; position++) {
      ranks[position] = last[plan.jobOf(order[position])];
    }
    return ordered.regroup(ranks);
  }
}
