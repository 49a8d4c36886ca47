package dev.goose.cost;

import dev.goose.graph.Cost;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import java.util.Collection;

/**
 * A source of costs. Sources chain, and each dimension comes from the first that knows it:
 *
 * <pre>{@code
 * Graph costed =
 *     history
 *         .orElse(CostAnnotator.fromFile())
 *         .orElse(CostAnnotator.constant(Cost.of(TIME, 1)))
 *         .annotate(graph);
 * }</pre>
 */
@FunctionalInterface
public interface CostAnnotator {
  /** Returns a source that gives every call the same cost. */
  static CostAnnotator constant(Cost cost) {
    return tasks -> call -> cost;
  }

  /**
   * Returns a source that gives each node the cost that it already has, as read from its file. It
   * knows nothing of calls outside a graph.
   */
  static CostAnnotator fromFile() {
    return tasks ->
        new Estimator() {
          @Override
          public Cost estimate(Call call) {
            return Cost.unknown();
          }

          @Override
          public Cost estimate(Node node, double inputBytes) {
            return node.cost();
          }
        };
  }

  /** Fetches, at once, whatever is needed to estimate calls of these tasks. */
  Estimator lookUp(Collection<String> tasks);

  /**
   * Returns the graph with costs on its nodes and edges, at every depth. A result's size becomes
   * the cost of the edges that carry it, and the input size of the tasks that read it. Whatever
   * this source does not know stays as it was.
   */
  default Graph annotate(Graph graph) {
    return GraphCosts.annotate(graph, this);
  }

  /** Returns a source that takes from another whatever this one does not know. */
  default CostAnnotator orElse(CostAnnotator next) {
    return tasks -> new Fallback(lookUp(tasks), next.lookUp(tasks));
  }
}
