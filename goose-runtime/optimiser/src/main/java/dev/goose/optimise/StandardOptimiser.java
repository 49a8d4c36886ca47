package dev.goose.optimise;

import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/** What the optimisers for both objectives share: a contest, which unknown times cut short. */
abstract sealed class StandardOptimiser implements PlanOptimiser
    permits MakespanOptimiser, StorageOptimiser {
  @Override
  public final Plan optimise(Plan plan, Cluster cluster) {
    return explain(plan, cluster).plan();
  }

  @Override
  public final Explanation explain(Plan plan, Cluster cluster) {
    Contest contest = new Contest(cluster);
    Trail input = Trail.from(plan.withoutRegions());
    Trail depthFirst = input.then(new DepthFirstOrder(), cluster);
    // Fusion on guessed times does harm, but a chain has no parallelism to lose, nor has one key
    // among enough others.
    return contest.wonBy(
        Double.isNaN(plan.graph().totalSeconds()) || plan.graph().tasks() <= 1
            ? contest.enter("chains", byKey(depthFirst, cluster), new ChainFusion())
            : compete(contest, input, depthFirst));
  }

  @Override
  public final String name() {
    return "standard";
  }

  /** Fuses each key's tasks, if the graph says which those are. */
  static Trail byKey(Trail trail, Cluster cluster) {
    return trail.plan().graph().keys() > 1 ? trail.then(new KeyFusion(), cluster) : trail;
  }

  /** Enters plans for tasks whose times are all known, the input among them, and picks one. */
  abstract Contest.Entry compete(Contest contest, Trail input, Trail depthFirst);
}
