package dev.goose.optimise;

import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TimeLimit;
import java.util.ArrayList;
import java.util.List;

/** What a pipeline of optimisers did to a plan. The first step is the plan as it came. */
public record Trail(String name, List<Step> steps) {
  /** The plan as one pass left it. */
  public record Step(String pass, Plan plan) {}

  /** Copies the steps. */
  public Trail {
    steps = List.copyOf(steps);
  }

  /** Returns the trail of a plan that is left as it is. */
  static Trail from(Plan plan) {
    return new Trail("unchanged", List.of(new Step("input", plan)));
  }

  /** Returns the plan after the last step. */
  public Plan plan() {
    return steps.get(steps.size() - 1).plan();
  }

  /** Runs an optimiser, and returns this trail with a step for it, or for each of its passes. */
  Trail then(Optimiser optimiser, Cluster cluster) {
    if (optimiser instanceof PipelineOptimiser pipeline) {
      Trail trail = this;
      for (Optimiser pass : pipeline.passes()) {
        trail = trail.then(pass, cluster);
      }
      return trail;
    }
    TimeLimit.check();
    List<Step> longer = new ArrayList<>(steps);
    longer.add(new Step(optimiser.name(), optimiser.optimise(plan(), cluster)));
    return new Trail(name, longer);
  }

  /** Returns this trail under another name. */
  Trail named(String newName) {
    return new Trail(newName, steps);
  }
}
