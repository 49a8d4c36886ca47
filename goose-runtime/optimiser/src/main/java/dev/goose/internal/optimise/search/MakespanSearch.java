package dev.goose.internal.optimise.search;

import dev.goose.internal.plan.simulate.MutablePlan;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.optimise.Effort;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import dev.goose.plan.TimeLimit;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Local search for a shorter run. It moves tasks between jobs, and jobs among the priorities,
 * mostly on the simulated critical path. It accepts a small loss at first and none at the end, and
 * returns the best plan that it met. It does nothing if a time is unknown.
 *
 * @param steps its budget, counted as {@link Effort} is
 */
public record MakespanSearch(long steps) implements PlanOptimiser {
  /** The greatest loss that is accepted, as a share of the makespan. */
  private static final double TOLERANCE = 0.002;

  /** What the workers' mean load counts for, so that saving work off the critical path pays too. */
  private static final double LOAD_WEIGHT = 0.02;

  /** Where overheads and transfers are less than this share of the load, fusing only adds risk. */
  private static final double WORTH_FUSING = 0.002;

  private static final int SPARE_JOBS = 16;
  private static final long STEPS_OF_A_MISS = 100;

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    TaskGraph graph = plan.graph();
    int spare = Math.min(graph.tasks() - plan.jobs(), SPARE_JOBS + plan.jobs());
    MutablePlan mutable = new MutablePlan(plan, cluster, spare);
    Simulation simulation = new Simulation(mutable);
    double original = simulation.run();
    if (Double.isNaN(graph.totalSeconds()) || Double.isInfinite(original) || graph.tasks() < 2) {
      return plan;
    }
    double leastBusy = graph.totalSeconds() / cluster.topSpeed();
    boolean fusing = spare > plan.jobs() || simulation.busy() * (1 - WORTH_FUSING) > leastBusy;
    SplittableRandom random = new SplittableRandom(steps);
    MakespanEdits edits = new MakespanEdits(graph, mutable, cluster.cores(), random);
    edits.keep(simulation);

    double loadWeight = LOAD_WEIGHT / cluster.cores();
    double current = original + loadWeight * simulation.busy();
    double shortest = original;
    double bound = LowerBound.of(graph, cluster) * (1 + 1e-6);
    int[] best = new int[graph.tasks()];
    for (long left = steps; left > 0 && shortest > bound; left -= STEPS_OF_A_MISS) {
      TimeLimit.check();
      double limit = current + shortest * TOLERANCE * random.nextDouble() * left / steps;
      double score = Double.POSITIVE_INFINITY;
      if (fusing ? edits.propose() : edits.reprioritise()) {
        left -= Steps.ofSimulation(graph, edits.jobs());
        score = simulation.run(limit - loadWeight * leastBusy) + loadWeight * simulation.busy();
      }
      if (score > limit) {
        edits.undo();
        continue;
      }
      current = score;
      edits.keep(simulation);
      if (simulation.makespan() < shortest) {
        shortest = simulation.makespan();
        Arrays.setAll(
            best, position -> edits.placeInSequence(mutable.jobOf(plan.taskAt(position))));
      }
    }
    return shortest < original ? listed(plan, best, original, cluster) : plan;
  }

  /**
   * Makes the plan whose jobs are listed in the order in which they started. That gives the same
   * schedule, but for jobs that end at the same instant or pass each other for want of room.
   */
  private static Plan listed(Plan plan, int[] ranks, double original, Cluster cluster) {
    int[] order = new int[ranks.length];
    Arrays.setAll(order, plan::taskAt);
    Plan found = Plan.unfused(plan.graph(), order).regroup(ranks);
    return new Simulation(new MutablePlan(found, cluster, 0)).run() <= original ? found : plan;
  }
}
