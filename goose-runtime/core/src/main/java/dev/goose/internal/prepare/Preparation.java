package dev.goose.internal.prepare;

import dev.goose.cost.CostAnnotator;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.plan.Culling;
import dev.goose.plan.Expansion;
import dev.goose.plan.Plan;
import dev.goose.plan.Widths;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Culls a graph, gives it costs, and expands its fan-outs.
 *
 * @param wanted the nodes to plan, with what they need; none for the whole graph
 * @param sources where costs and typical widths come from, the most trusted first; each is asked
 *     once
 * @param widths the number of keys on an axis, or under the empty name on every other
 * @param mostElements the most nodes and edges that the graph may expand to
 */
public record Preparation(
    List<String> wanted,
    List<CostAnnotator> sources,
    Map<String, Integer> widths,
    int mostElements) {
  /** The width of a fan-out of which nothing is known. */
  public static final int DEFAULT_WIDTH = 16;

  /** Stands for each axis that has no width of its own. */
  private static final String EVERY_AXIS = "";

  /**
   * Returns the plan that a graph describes.
   *
   * @param guessed told once of each axis that got {@link #DEFAULT_WIDTH}
   * @throws IllegalArgumentException if a name is not in the graph, or the graph grows too large
   */
  public Plan plan(Graph graph, Consumer<String> guessed) {
    checkAxes(graph);
    Graph culled = wanted.isEmpty() ? graph : Culling.keep(graph, wanted);
    Knowledge known = new Knowledge(guessed);
    Graph costed = sources.isEmpty() ? culled : known.annotate(culled);
    return Plan.of(Expansion.expand(costed, known, mostElements));
  }

  private void checkAxes(Graph graph) {
    Set<String> axes = new TreeSet<>();
    collectAxes(graph, axes);
    for (String axis : widths.keySet()) {
      if (!axis.equals(EVERY_AXIS) && !axes.contains(axis)) {
        throw new IllegalArgumentException(
            "a width names '" + axis + "', but the graph's axes are " + axes);
      }
    }
  }

  private static void collectAxes(Graph graph, Set<String> axes) {
    for (Node node : graph.nodes()) {
      axes.addAll(node.axes());
      if (node instanceof Graph inner) {
        collectAxes(inner, axes);
      }
    }
  }

  /** Keeps what was looked up for one graph's costs, to answer for its widths too. */
  private final class Knowledge implements CostAnnotator, Widths {
    private final Consumer<String> guessed;
    private final Set<String> told = new HashSet<>();
    private Estimator estimator = call -> Cost.unknown();

    Knowledge(Consumer<String> guessed) {
      this.guessed = guessed;
    }

    @Override
    public Estimator lookUp(Collection<String> tasks) {

      estimator = sources.stream().reduce(CostAnnotator::orElse).orElseThrow().lookUp(tasks);
      return estimator;
    }

    @Override
    public int of(String axis, OptionalInt implied) {
      Integer given = widths.getOrDefault(axis, widths.get(EVERY_AXIS));
      if (given == null && implied.isEmpty() && told.add(axis)) {
        guessed.accept(axis);
      }
      return given == null ? implied.orElse(DEFAULT_WIDTH) : given;
    }

    @Override
    public OptionalInt calls(String task) {
      return estimator.typicalWidth(task);
    }
  }
}
