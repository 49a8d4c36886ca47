package dev.goose.optimise;

import dev.goose.internal.optimise.Parallel;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Prediction;
import dev.goose.plan.Simulator;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs several pipelines in parallel, and takes the plan that a comparator likes best; of equals,
 * the first. The unchanged plan competes too, last.
 */
public record ParallelOptimiser(List<Optimiser> pipelines, CostComparator comparator)
    implements PlanOptimiser {
  /** Copies the pipelines. */
  public ParallelOptimiser {
    pipelines = List.copyOf(pipelines);
  }

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    return explain(plan, cluster).plan();
  }

  @Override
  public Explanation explain(Plan plan, Cluster cluster) {
    PipelineTrace unchanged = PipelineTrace.from(plan);
    List<PipelineTrace> traces =
        new ArrayList<>(
            Parallel.map(
                pipelines, pipeline -> unchanged.then(pipeline, cluster).named(pipeline.name())));
    traces.add(unchanged);
    List<Prediction> predictions =
        Parallel.map(traces, trace -> Simulator.predict(trace.plan(), cluster));
    int best = 0;
    for (int i = 1; i < predictions.size(); i++) {
      best = comparator.compare(predictions.get(i), predictions.get(best)) < 0 ? i : best;
    }
    return new Explanation(cluster, traces, best);
  }
}
