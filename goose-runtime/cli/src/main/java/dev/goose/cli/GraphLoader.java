package dev.goose.cli;

import dev.goose.cost.CostAnnotator;
import dev.goose.graph.Graph;
import dev.goose.graph.format.GraphFiles;
import dev.goose.history.Store;
import dev.goose.internal.prepare.Preparation;
import dev.goose.internal.prepare.PreparedGraph;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.SequenceInputStream;
import java.nio.file.Files;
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

  /** Enough of a file to tell a report from a graph. */
  private static final int HEAD_BYTES = 1 << 12;

  private final @Nullable Store store;
  private final List<String> wanted;
  private final Map<String, Integer> widths = new HashMap<>();

  /** The sources of costs that are trusted more than the file, and less. */
  private final List<CostAnnotator> before = new ArrayList<>();

  private final List<CostAnnotator> after = new ArrayList<>();

  /** A file's graph, and what it measured if it is a run's report. */
  private record Input(Graph graph, @Nullable MeasuredRun run) {}

  /** What a command does with a file's graph. */
  interface Use<T> {
    T of(PreparedGraph graph) throws IOException;
  }

  /** Costs come from history, then from annotators on the class path, the file, and a flag. */
  GraphLoader(GraphOptions options) {
    store = options.store.isGiven() ? options.store.open() : null;
    if (store != null) {
      before.add(store);
    }
    ServiceLoader.load(CostAnnotator.class).forEach(before::add);
    options.assumedCost().map(CostAnnotator::constant).ifPresent(after::add);
    options.widths.forEach(width -> widths.put(width.axis(), width.keys()));
    wanted = options.wanted;
  }

  /** Does something with a file's graph. Every fault names the file. */
  <T> T use(Path file, PrintWriter err, Use<T> use) throws IOException {
    String guess = "%s: taking %s keys for '%s'; give --width or --store for the real number";
    boolean read = false;
    try {
      Input input = read(file);
      read = true;
      return use.of(
          preparation(input.run())
              .prepare(
                  input.graph(),
                  axis -> Main.say(err, guess.formatted(file, Preparation.DEFAULT_WIDTH, axis))));
    } catch (IllegalArgumentException e) {
      throw read ? new IllegalArgumentException(file + ": " + e.getMessage(), e) : e;
    } catch (OutOfMemoryError e) {
      throw new IllegalStateException(file + ": " + Main.describe(e), e);
    }
  }

  /** Opens a file once, since it may be a pipe. */
  private Input read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(file + ": this is a folder, not a file");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] head = in.readNBytes(HEAD_BYTES);
      InputStream whole = new SequenceInputStream(new ByteArrayInputStream(head), in);
      if (!MeasuredRun.isStartedBy(head)) {
        return new Input(GraphFiles.read(whole, file.toString()), null);
      }
      MeasuredRun run = MeasuredRun.read(whole, file.toString());
      return new Input(run.graph(!widths.isEmpty() || !wanted.isEmpty()), run);
    }
  }

  private Preparation preparation(@Nullable MeasuredRun run) {
    List<CostAnnotator> sources = new ArrayList<>(before);
    sources.add(run == null ? CostAnnotator.fromFile() : run);
    sources.addAll(after);
    // A graph's file alone has nothing to add to it.
    boolean adds = run != null || sources.size() > 1;
    return new Preparation(wanted, adds ? sources : List.of(), widths, MOST_EXPANDED);
  }

  @Override
  public void close() {
    if (store != null) {
      store.close();
    }
  }
}
