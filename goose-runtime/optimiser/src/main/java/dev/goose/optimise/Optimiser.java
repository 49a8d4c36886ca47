package dev.goose.optimise;

import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.internal.optimise.MakespanOptimiser;
import dev.goose.internal.optimise.StorageOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.List;
import java.util.Objects;

/**
 * Rearranges a computation into other jobs, without changing what it computes. This one makes a
 * whole graph into a single job:
 *
 * <pre>{@code
 * Optimiser serial =
 *     (graph, cluster) -> graph.toBuilder().build(Graph.Kind.FUSED, graph.members());
 * }</pre>
 *
 * <p>An optimiser may be called from several threads at once. See {@link PlanOptimiser} for passes
 * that work on arrays.
 */
@FunctionalInterface
public interface Optimiser {
  /** Returns the optimiser that runs and the command line use unless told otherwise. */
  static Optimiser standard(Objective objective) {
    return standard(objective, Effort.PROPORTIONATE);
  }

  /** Returns the standard optimiser, to try harder or less hard. */
  static Optimiser standard(Objective objective, Effort effort) {
    return objective == Objective.MAKESPAN
        ? new MakespanOptimiser(effort)
        : new StorageOptimiser(effort);
  }

  /** Returns the same tasks and edges, nested into jobs and listed by priority. */
  Graph optimise(Graph graph, Cluster cluster);

  /**
   * Returns the same tasks, divided and ordered for a cluster.
   *
   * @throws InvalidGraphException if the optimiser made the graph into another computation
   */
  default Plan optimise(Plan plan, Cluster cluster) {
    Graph optimised =
        Objects.requireNonNull(
            optimise(plan.toGraph(), cluster), () -> "Optimiser " + name() + " returned null");
    try {
      return plan.rearrangedAs(optimised);
    } catch (InvalidGraphException e) {
      throw new InvalidGraphException("Optimiser " + name() + ": " + e.getMessage(), e);
    }
  }

  /** Optimises a plan, and keeps every step of everything that was tried. */
  default Explanation explain(Plan plan, Cluster cluster) {
    return new Explanation(
        cluster, List.of(PipelineTrace.from(plan).then(this, cluster).named(name())), 0);
  }

  /** Returns what explanations and errors call this optimiser: for MyPass, {@code my-pass}. */
  default String name() {
    if (getClass().isHidden() || getClass().isAnonymousClass()) {
      return "(unnamed)";
    }
    StringBuilder name = new StringBuilder();
    for (char letter : getClass().getSimpleName().toCharArray()) {
      name.append(Character.isUpperCase(letter) && !name.isEmpty() ? "-" : "");
      name.append(Character.toLowerCase(letter));
    }
    return name.toString();
  }
}
