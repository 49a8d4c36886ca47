package dev.goose.optimise;

import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TimeLimit;
import java.util.ArrayList;
import java.util.List;

/** What a pipeline of optimisers did to a plan. The first step is the plan as it came. */
public record PipelineTrace(String name, List<PassResult> steps) {
  /** The plan as one pass left it. */
  public record PassResult(String pass, Plan plan) {}

  /** Copies the steps. */
  public PipelineTrace {
    steps = List.copyOf(steps);
  }

  /** Returns the trace of a plan that is left as it is. */
  public static PipelineTrace from(Plan plan) {
    return new PipelineTrace("unchanged", List.of(new PassResult("input", plan)));
  }

  /** Returns the plan after the last step. */
  public Plan plan() {
    return steps.get(steps.size() - 1).plan();
  }

  /** Runs an optimiser, and returns this trace with a step for it, or for each of its passes. */
  public PipelineTrace then(Optimiser optimiser, Cluster cluster) {
    if (optimiser instanceof PipelineOptimiser pipeline) {
      PipelineTrace trace = this;
      for (Optimiser pass : pipeline.passes()) {
        trace = trace.then(pass, cluster);
      }
      return trace;
    }
    TimeLimit.check();
    List<PassResult> longer = new ArrayList<>(steps);
    longer.add(new PassResult(optimiser.name(), optimiser.optimise(plan(), cluster)));
    return new PipelineTrace(name, longer);
  }

  /** Returns this trace under another name. */
  public PipelineTrace named(String newName) {
    return new PipelineTrace(newName, steps);
  }
}
