package dev.goose.internal.prepare;

import dev.goose.internal.optimise.Recommender;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A graph that has its costs, and no fan-outs left to unroll. */
public final class PreparedGraph {
  private final Plan plan;

  /** Null if the graph had no axes, and so is planned whole. */
  private final @Nullable List<UnrolledStage> stages;

  PreparedGraph(Plan plan, @Nullable List<UnrolledStage> stages) {
    this.plan = plan;
    this.stages = stages;
  }

  /** Returns the plan that the graph describes, before any optimiser. */
  public Plan plan() {
    return plan;
  }

  /** Returns an optimiser of {@link #plan} that applies another to each stage, as a run would. */
  public Optimiser byStage(Optimiser optimiser) {
    return stages == null || stages.isEmpty() ? optimiser : new StagedOptimiser(optimiser, stages);
  }

  /** Returns a recommendation for which each choice of workers is planned {@link #byStage}. */
  public Recommender.Recommendation recommend(Recommender recommender, Cluster market) {
    return new Recommender(
            byStage(recommender.optimiser()), recommender.deadline(), recommender.budget())
        .recommend(plan, market);
  }
}
