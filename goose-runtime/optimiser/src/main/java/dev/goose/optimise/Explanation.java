package dev.goose.optimise;

import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.List;

/**
 * Every step of every pipeline that an optimiser tried.
 *
 * @param chosen the position of the pipeline whose plan won
 */
public record Explanation(Cluster cluster, List<PipelineTrace> pipelines, int chosen) {
  /** Copies the pipelines. */
  public Explanation {
    pipelines = List.copyOf(pipelines);
  }

  /** Returns the plan that won. */
  public Plan plan() {
    return pipelines.get(chosen).plan();
  }

  /** Returns every plan once, in the order first met. Pipelines often start with the same steps. */
  public List<Plan> plans() {
    return pipelines.stream()
        .flatMap(trace -> trace.steps().stream())
        .map(PipelineTrace.PassResult::plan)
        .distinct()
        .toList();
  }
}
