package dev.goose.optimise;

import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/** Rearranges a computation into other jobs, without changing what it computes. */
public interface Optimiser {
  /** Returns the same tasks, divided and ordered for a cluster. */
  Plan optimise(Plan plan, Cluster cluster);

  /** Returns the optimiser that runs and the command line use unless told otherwise. */
  static Optimiser standard(Objective objective) {
    return new DepthFirstChains();
  }
}
