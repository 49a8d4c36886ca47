package dev.goose.internal.optimise.search;

import dev.goose.internal.optimise.passes.IndexSort;
import dev.goose.internal.plan.simulate.MutablePlan;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.internal.plan.simulate.StorageProfile;
import dev.goose.optimise.Effort;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Local search for a lower peak on the cluster's own workers, for little more time. It takes a
 * value that is alive at the peak, and postpones its writer or brings its readers forward. An idle
 * worker takes any job that can start, so the search also holds a writer back by fusing it behind
 * another job.
 */
public final class StorageSearch implements PlanOptimiser {
  /** The greatest loss that is accepted, at first, as a share of the peak. */
  private static final double TOLERANCE = 0.03;

  /** What time spent near the peak counts for, so that lowering one of several peaks pays. */
  private static final double BREADTH_WEIGHT = 0.05;

  /**
   * A held job cannot make way when times differ from their estimates, so each one counts against a
   * plan.
   */
  private static final double HOLD_PENALTY = 0.0005;

  /** A smaller gain is not worth a change. */
  private static final double LEAST_GAIN = 1e-6;

  private final long steps;
  private final @Nullable StorageGoal given;

  /** Searches for some steps, counted as {@link Effort} is, and never raises the peak. */
  public StorageSearch(long steps) {
    this(steps, null);
  }

  /** Judges by an earlier plan than the one that it starts from. */
  public StorageSearch(long steps, @Nullable StorageGoal given) {
    this.steps = steps;
    this.given = given;
  }

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    MutablePlan mutable = new MutablePlan(plan, cluster, 0);
    Simulation simulation = new Simulation(mutable);
    if (plan.jobs() < 2 || Double.isInfinite(simulation.run())) {
      return plan;
    }
    StorageProfile profile = new StorageProfile(simulation);
    SplittableRandom random = new SplittableRandom(steps);
    StorageEdits edits = new StorageEdits(plan, mutable, cluster.cores() > 1, random);
    int tasks = plan.graph().tasks();
    profile.follow();
    StorageGoal goal =
        given == null ? new StorageGoal(profile.peak(), simulation.makespan()) : given;
    double lowest = goal.cost(profile.peak(), simulation.makespan());
    double current = lowest + breadth(profile, tasks);
    int[] best = edits.ranks();
    int[] bestOrder = edits.proposedOrder();
    edits.keep(profile);
    long trials =
        steps / (2 * Steps.ofSimulation(plan.graph(), plan.jobs()) + plan.graph().reads());
    for (long left = trials; left > 0 && edits.propose(); left--) {
      if (Double.isInfinite(simulation.run())) {
        continue;
      }
      profile.follow();
      int held = plan.jobs() - simulation.started();
      double cost = goal.cost(profile.peak(), simulation.makespan()) + HOLD_PENALTY * held;
      double score = cost + breadth(profile, tasks);
      if (cost < lowest - LEAST_GAIN) {
        lowest = cost;
        best = edits.ranks();
        bestOrder = edits.proposedOrder();
      }
      if (score <= current + TOLERANCE * random.nextDouble() * left / trials) {
        current = score;
        edits.keep(profile);
      }
    }
    return plan.regroup(IndexSort.places(bestOrder)).regroup(best);
  }

  private static double breadth(StorageProfile profile, int moments) {
    double peak = profile.peak();
    double sum = 1;
    for (int moment = 0; moment < moments && peak > 0; moment++) {
      double share = profile.aliveAt(moment) / peak;
      share *= share;
      share *= share;
      sum += share * share;
    }
    return BREADTH_WEIGHT * StrictMath.log(sum);
  }
}
