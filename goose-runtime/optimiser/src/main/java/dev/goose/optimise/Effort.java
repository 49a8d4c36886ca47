package dev.goose.optimise;

import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;

/**
 * How hard a standard optimiser may try. Effort is counted in steps, never by the clock, so the
 * same graph always gets the same plan. A step is about one visit to a task or an edge, which takes
 * a few nanoseconds. Between the two limits, the steps follow the predicted length of the run.
 */
public record Effort(long leastSteps, long mostSteps) {
  /** Next to nothing for a brief run, and a fraction of a second for a long one. */
  static final Effort PROPORTIONATE = new Effort(0, 60_000_000);

  /** For planning outside a run. However brief the run, it takes less time than starting a JVM. */
  public static final Effort THOROUGH = new Effort(10_000_000, PROPORTIONATE.mostSteps);

  /** For one of the many plans behind a recommendation. */
  public static final Effort SURVEY = new Effort(THOROUGH.leastSteps, THOROUGH.leastSteps);

  /** Fewer steps than these would not repay loading the code that tries other orders. */
  static final long WORTH_ORDERING = 20_000;

  /** Nor would fewer than these repay loading the code that searches. */
  static final long WORTH_SEARCHING = 500_000;

  /** Each task gets to be moved some hundreds of times, and a small graph needs no more. */
  private static final long PLAYS_PER_TASK = 500;

  private static final long STEPS_PER_JOB = 10;
  private static final long PLAYS_PER_PASS = 8;

  /** Refuses limits that are negative or the wrong way round. */
  public Effort {
    if (leastSteps < 0 || mostSteps < leastSteps) {
      throw new IllegalArgumentException(
          "steps must be from 0 upwards, but are from " + leastSteps + " to " + mostSteps);
    }
  }

  /** Returns the steps to spend on a plan, given those that the length of its run would justify. */
  long steps(Plan plan, double justified) {
    TaskGraph graph = plan.graph();
    double plays = (double) PLAYS_PER_TASK * graph.tasks();
    double useful = WORTH_SEARCHING + plays * ofPlay(graph, graph.tasks());
    return Math.min(Math.min(mostSteps, (long) useful), Math.max(leastSteps, (long) justified));
  }

  /** Returns the steps that it takes to simulate some jobs once. */
  static long ofPlay(TaskGraph graph, int jobs) {
    return 100L + graph.tasks() + graph.wiring().links().parents().size() + STEPS_PER_JOB * jobs;
  }

  /** Returns the steps that it takes to make a new plan from another, and to simulate it. */
  static long ofPass(Plan plan) {
    return PLAYS_PER_PASS * (ofPlay(plan.graph(), plan.jobs()) + plan.graph().reads());
  }
}
