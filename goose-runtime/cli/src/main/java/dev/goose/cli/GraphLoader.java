package dev.goose.cli;

import dev.goose.cost.CostAnnotator;
import dev.goose.graph.Graph;
import dev.goose.graph.format.GraphFiles;
import dev.goose.history.Store;
import dev.goose.plan.Expansion;
import dev.goose.plan.Plan;
import dev.goose.prepare.Preparation;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Reads a file, culls it, gives it costs, and expands its fan-outs. */
final class GraphLoader implements AutoCloseable {
  private final PrintWriter err;
  private final @Nullable Store store;
  private final Preparation preparation;

  /** Costs come from history, then from annotators on the class path, the file, and a flag. */
  GraphLoader(GraphOptions options, PrintWriter err) {
    this.err = err;
    List<CostAnnotator> sources = new ArrayList<>();
    store = options.store.isGiven() ? options.store.open() : null;
    if (store != null) {
      sources.add(store);
    }
    ServiceLoader.load(CostAnnotator.class).forEach(sources::add);
    sources.add(CostAnnotator.fromFile());
    options.assumedCost().map(CostAnnotator::constant).ifPresent(sources::add);
    Map<String, Integer> widths = new HashMap<>();
    options.widths.forEach(width -> widths.put(width.axis(), width.keys()));
    // The file alone has nothing to add to its graph.
    preparation =
        new Preparation(
            options.wanted,
            sources.size() > 1 ? sources : List.of(),
            widths,
            Expansion.MAX_ELEMENTS);
  }

  /** Returns the plan that a file describes. Every fault names the file. */
  Plan load(Path file) throws IOException {
    Graph graph = GraphFiles.read(file);
    String guess = "%s: taking %s keys for '%s'; give --width or --store for the real number";
    try {
      return preparation.plan(
          graph, axis -> Main.say(err, guess.formatted(file, Preparation.DEFAULT_WIDTH, axis)));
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
}
