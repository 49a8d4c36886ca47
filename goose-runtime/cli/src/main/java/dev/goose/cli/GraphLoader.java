package dev.goose.cli;

import dev.goose.cost.Call;
import dev.goose.cost.CostAnnotator;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.graph.format.GraphFiles;
import dev.goose.history.Store;
import dev.goose.plan.Culling;
import dev.goose.plan.Expansion;
import dev.goose.plan.Plan;
import dev.goose.plan.Widths;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads a file, culls it, gives it costs, and expands its fan-outs. */
final class GraphLoader implements AutoCloseable {
  static final int DEFAULT_WIDTH = 16;

  private static final String EVERY_AXIS = "";

  private final GraphOptions options;
  private final PrintWriter err;
  private final @Nullable Store store;
  private final List<CostAnnotator> sources = new ArrayList<>();
  private final Map<String, Integer> givenWidths = new HashMap<>();

  /** Costs come from history, then from annotators on the class path, the file, and a flag. */
  GraphLoader(GraphOptions options, PrintWriter err) {
    this.options = options;
    this.err = err;
    store = options.store.isGiven() ? options.store.open() : null;
    if (store != null) {
      sources.add(store);
    }
    ServiceLoader.load(CostAnnotator.class).forEach(sources::add);
    sources.add(CostAnnotator.fromFile());
    options.assumedCost().map(CostAnnotator::constant).ifPresent(sources::add);
    options.widths.forEach(width -> givenWidths.put(width.axis(), width.keys()));
  }

  /** Returns the plan that a file describes. Every fault names the file. */
  Plan load(Path file) throws IOException {
    Graph graph = GraphFiles.read(file);
    try {
      checkAxes(graph);
      if (!options.wanted.isEmpty()) {
        graph = Culling.keep(graph, options.wanted);
      }
      if (sources.size() > 1) {
        CostAnnotator first = tasks -> new Assemblies();
        graph = sources.stream().reduce(first, CostAnnotator::orElse).annotate(graph);
      }
      return Plan.of(Expansion.expand(graph, new FileWidths(file)));
    } catch (IllegalArgumentException e) {
      throw in(file, e);
    }
  }

  /** Returns a fault that was found in a file's graph, with the file named. */
  static IllegalArgumentException in(Path file, IllegalArgumentException fault) {
    return new IllegalArgumentException(file + ": " + fault.getMessage(), fault);
  }

  @Override
  public void close() {
    if (store != null) {
      store.close();
    }
  }

  private void checkAxes(Graph graph) {
    Set<String> axes = new TreeSet<>();
    collectAxes(graph, axes);
    for (String axis : givenWidths.keySet()) {
      if (!axis.equals(EVERY_AXIS) && !axes.contains(axis)) {
        throw new IllegalArgumentException(
            "--width names '" + axis + "', but the graph's axes are " + axes);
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

  /** Making a sub-pipeline's record is no task's work, so history never has a time for it. */
  private static final class Assemblies implements Estimator {
    @Override
    public Cost estimate(Call call) {
      return Cost.unknown();
    }

    @Override
    public Cost estimate(Node node, double inputBytes) {
      return node.id().equals("(assemble)") ? Cost.of(Cost.Dimension.TIME, 0) : Cost.unknown();
    }
  }

  private final class FileWidths implements Widths {
    private final Path file;
    private final Map<String, OptionalInt> calls = new HashMap<>();
    private final Set<String> guessed = new TreeSet<>();

    FileWidths(Path file) {
      this.file = file;
    }

    @Override
    public int of(String axis, OptionalInt implied) {
      Integer given = givenWidths.getOrDefault(axis, givenWidths.get(EVERY_AXIS));
      if (given == null && implied.isEmpty() && guessed.add(axis)) {
        Main.say(
            err,
            "%s: taking %s keys for '%s'; give --width or --store for the real number"
                .formatted(file, DEFAULT_WIDTH, axis));
      }
      return given == null ? implied.orElse(DEFAULT_WIDTH) : given;
    }

    @Override
    public OptionalInt calls(String task) {
      return calls.computeIfAbsent(
          task, name -> sources.get(0).lookUp(List.of(name)).typicalWidth(name));
    }
  }
}
