package dev.goose.optimise;

import dev.goose.graph.Graph;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/** An optimiser that works on arrays. Such passes follow each other without making any graph. */
public interface PlanOptimiser extends Optimiser {
  @Override
  Plan optimise(Plan plan, Cluster cluster);

  @Override
  default Graph optimise(Graph graph, Cluster cluster) {
    return optimise(Plan.of(graph), cluster).toGraph();
  }
}
