package dev.goose.internal.prepare;

import dev.goose.cost.CostAnnotator;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.internal.program.Axis;
import dev.goose.internal.program.GraphInliner;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.plan.Culling;
import dev.goose.plan.Plan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
   * Returns a graph ready for an optimiser.
   *
   * @param guessed told once of each axis that got {@link #DEFAULT_WIDTH}
   * @throws IllegalArgumentException if a name is not in the graph, or the graph grows too large
   */
  public PreparedGraph prepare(Graph graph, Consumer<String> guessed) {
    Set<String> axes = new TreeSet<>();
    collectAxes(graph, axes);
    for (String axis : widths.keySet()) {
      if (!axis.equals(EVERY_AXIS) && !axes.contains(axis)) {
        throw new IllegalArgumentException(
            "a width names '" + axis + "', but the graph's axes are " + axes);
      }
    }
    RememberedCosts costs = new RememberedCosts();
    if (axes.isEmpty()) {
      Graph culled = wanted.isEmpty() ? graph : Culling.keep(graph, wanted);
      return new PreparedGraph(Plan.of(costs.annotate(culled)), null);
    }
    GraphInliner inlined = new GraphInliner(costs.annotate(graph), wanted);
    Map<Axis, Integer> settled = settleWidths(inlined, costs.estimator, guessed);
    UnrolledGraph unrolled = new UnrolledGraph(graph, inlined, settled, mostElements);
    return new PreparedGraph(unrolled.plan, unrolled.stages);
  }

  /** Returns the width of each axis in use: as given, or else as history implies, or a guess. */
  private Map<Axis, Integer> settleWidths(
      GraphInliner inlined, Estimator history, Consumer<String> guessed) {
    // A task with one axis says most about it, and a cross product then gives away its other.
    Map<Axis, List<Step>> mapped = new LinkedHashMap<>();
    inlined.needed.stream()
        .mapToObj(inlined.program.steps()::get)
        .sorted(Comparator.comparingInt(step -> step.order().size()))
        .forEach(
            step ->
                step.order()
                    .forEach(
                        axis ->
                            mapped.computeIfAbsent(axis, unused -> new ArrayList<>()).add(step)));
    Map<Axis, Integer> settled = new HashMap<>();
    Set<String> told = new HashSet<>();
    mapped.forEach(
        (axis, steps) -> {
          String name = inlined.nameOf(axis);
          Integer given = widths.getOrDefault(name, widths.get(EVERY_AXIS));
          OptionalInt known =
              given != null ? OptionalInt.of(given) : implied(axis, steps, settled, history);
          if (known.isEmpty() && told.add(name)) {
            guessed.accept(name);
          }
          int width = known.orElse(DEFAULT_WIDTH);
          if (width < 1) {
            throw new IllegalArgumentException(
                "the width of '" + name + "' must be at least 1, but is " + width);
          }
          settled.put(axis, width);
        });
    return settled;
  }

  /** Returns the width that follows from how often a run calls one of the steps over an axis. */
  private static OptionalInt implied(
      Axis axis, List<Step> steps, Map<Axis, Integer> settled, Estimator history) {
    for (Step step : steps) {
      List<Axis> others = step.order().stream().filter(other -> !other.equals(axis)).toList();
      if (step.operation() instanceof Operation.Call call
          && step.shape() == Step.Shape.MAP
          && settled.keySet().containsAll(others)) {
        OptionalInt calls = history.typicalWidth(call.task().qualifiedName());
        if (calls.isPresent()) {
          double width = calls.getAsInt() / UnrolledGraph.cells(others, settled);
          return OptionalInt.of((int) Math.max(1, Math.round(width)));
        }
      }
    }
    return OptionalInt.empty();
  }

  private static void collectAxes(Graph graph, Set<String> axes) {
    for (Node node : graph.nodes()) {
      axes.addAll(node.axes());
      if (node instanceof Graph inner) {
        GraphInliner.roundsOf(inner).ifPresent(axes::add);
        collectAxes(inner, axes);
      }
    }
  }

  /** Keeps what was looked up for one graph's costs, to answer for its widths too. */
  private final class RememberedCosts implements CostAnnotator {
    private Estimator estimator = call -> Cost.unknown();

    @Override
    public Estimator lookUp(Collection<String> tasks) {

      estimator = sources.stream().reduce(CostAnnotator::orElse).orElseThrow().lookUp(tasks);
      return estimator;
    }

    @Override
    public Graph annotate(Graph graph) {
      return sources.isEmpty() ? graph : CostAnnotator.super.annotate(graph);
    }
  }
}
