package dev.goose.cli;

import dev.goose.cost.CostAnnotator;
import dev.goose.graph.Graph;
import dev.goose.graph.format.GraphFiles;
import dev.goose.history.Store;
import dev.goose.internal.prepare.Preparation;
import dev.goose.internal.prepare.PreparedGraph;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Reads a file, culls it, gives it costs, and expands its fan-outs. Thread-safe. */
final class GraphLoader implements AutoCloseable {
  /** The most nodes and edges, together, that a dump may expand to. */
  private static final int MOST_EXPANDED = 10_000_000;

  private final @Nullable Store store;
  private final Preparation preparation;

  /** What a command does with a file's graph. */
  interface Use<T> {
    T of(PreparedGraph graph) throws IOException;
  }

  /** Costs come from history, then from annotators on the class path, the file, and a flag. */
  GraphLoader(GraphOptions options) {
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
            options.wanted, sources.size() > 1 ? sources : List.of(), widths, MOST_EXPANDED);
  }

  /** Does something with a file's graph. Every fault names the file. */
  <T> T use(Path file, PrintWriter err, Use<T> use) throws IOException {
    String guess = "%s: taking %s keys for '%s'; give --width or --store for the real number";
    boolean read = false;
    try {
      Graph graph = GraphFiles.read(file);
      read = true;
      return use.of(
          preparation.prepare(
              graph,
              axis -> Main.say(err, guess.formatted(file, Preparation.DEFAULT_WIDTH, axis))));
    } catch (IllegalArgumentException e) {
      throw read ? new IllegalArgumentException(file + ": " + e.getMessage(), e) : e;
    } catch (OutOfMemoryError e) {
      throw new IllegalStateException(file + ": " + Main.describe(e), e);
    }
  }

  @Override
  public void close() {
    if (store != null) {
      store.close();
    }
  }
}
