package dev.goose.internal.optimise.search;

import dev.goose.optimise.Effort;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;

/** Counts the work of planning in the steps that an {@link Effort} limits. */
public final class Steps {
  /** Fewer steps than these would not repay loading the code that tries other orders. */
  public static final long WORTH_ORDERING = 20_000;

  /** Fewer steps than these would not repay loading the code that searches. */
  public static final long WORTH_SEARCHING = 500_000;

  /** Each task gets to be moved some hundreds of times, and a small graph needs no more. */
  private static final long SIMULATIONS_PER_TASK = 500;

  private static final long STEPS_PER_JOB = 10;
  private static final long SIMULATIONS_PER_PASS = 8;

  private Steps() {}

  /** Returns the steps to spend on a plan, given those that the length of its run would justify. */
  public static long allowed(Effort effort, Plan plan, double justified) {
    TaskGraph graph = plan.graph();
    double simulations = (double) SIMULATIONS_PER_TASK * graph.tasks();
    double useful = WORTH_SEARCHING + simulations * ofSimulation(graph, graph.tasks());
    return Math.min(
        Math.min(effort.mostSteps(), (long) useful),
        Math.max(effort.leastSteps(), (long) justified));
  }

  /** Returns the steps that it takes to simulate some jobs once. */
  static long ofSimulation(TaskGraph graph, int jobs) {
    return 100L + graph.tasks() + graph.index().links().parents().size() + STEPS_PER_JOB * jobs;
  }

  /** Returns the steps that it takes to make a new plan from another, and to simulate it. */
  public static long ofPass(Plan plan) {
    return SIMULATIONS_PER_PASS * (ofSimulation(plan.graph(), plan.jobs()) + plan.graph().reads());
  }
}
