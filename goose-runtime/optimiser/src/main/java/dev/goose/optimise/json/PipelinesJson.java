package dev.goose.optimise.json;

import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.optimise.CostComparator;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.ParallelOptimiser;
import dev.goose.optimise.PipelineOptimiser;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads pipelines of named passes, to be run in parallel and compared.
 *
 * <pre>{@code
 * {"version": 1, "comparator": "makespan", "pipelines": [
 *   "standard",
 *   {"name": "bands", "passes": [
 *     "band-decomposer", {"pass": "branch-fusion", "strategy": "greedy"}, "graph-unpacker"]}]}
 * }</pre>
 *
 * @hidden
 */
public final class PipelinesJson {
  /** The only version that is read. */
  private static final int VERSION = 1;

  /** The most pipelines in a file, and the most passes in a pipeline. */
  private static final int MAX_LISTED = 100;

  private PipelinesJson() {}

  /**
   * Reads a stream, and leaves it open.
   *
   * @param source what errors call the stream
   * @throws IllegalArgumentException naming the source, the line and the fault
   */
  public static ParallelOptimiser read(InputStream in, String source, Catalogue catalogue)
      throws IOException {
    try {
      return JsonCursor.read(in, "document", cursor -> optimiser(Options.read(cursor), catalogue));
    } catch (JsonCursor.Fault e) {
      throw new IllegalArgumentException(e.in(source), e);
    }
  }

  /** Reads the value of a {@code pipelines} field in another document. */
  public static List<PipelineOptimiser> readPipelines(JsonCursor in, Catalogue catalogue)
      throws IOException {
    return pipelines(Options.readField("pipelines", in), catalogue);
  }

  /** Reads the value of a {@code comparator} field in another document. */
  public static CostComparator readComparator(JsonCursor in, Catalogue catalogue)
      throws IOException {
    return comparator(Options.readField("comparator", in), catalogue);
  }

  /** Reads the value of an {@code objective} field in another document. */
  public static Objective readObjective(JsonCursor in) throws IOException {
    return Catalogue.objective(Options.readField("objective", in));
  }

  private static ParallelOptimiser optimiser(Options root, Catalogue catalogue) {
    int version = root.whole("version", 0, Integer.MAX_VALUE);
    if (version != VERSION) {
      throw root.fault(
          "version",
          root.has("version")
              ? "the version is " + version + ", but this GOOSE reads only version " + VERSION
              : "pipelines need the field \"version\": " + VERSION);
    }
    CostComparator comparator = comparator(root, catalogue);
    List<Optimiser> pipelines = List.copyOf(pipelines(root, catalogue));
    root.refuseUnasked();
    return new ParallelOptimiser(pipelines, comparator);
  }

  private static CostComparator comparator(Options root, Catalogue catalogue) {
    return root.choice("comparator", "makespan", catalogue.comparators());
  }

  private static List<PipelineOptimiser> pipelines(Options root, Catalogue catalogue) {
    List<PipelineOptimiser> pipelines = new ArrayList<>();
    for (Options entry : root.list("pipelines", "pass", MAX_LISTED)) {
      String name = entry.text("name", "pipeline " + (pipelines.size() + 1));
      if (entry.has("pass")) {
        name = entry.has("name") ? name : entry.text("pass", name);
        pipelines.add(PipelineOptimiser.of(name, pass(entry, catalogue)));
      } else {
        List<Options> passes = entry.list("passes", "pass", MAX_LISTED);
        entry.refuseUnasked();
        pipelines.add(
            new PipelineOptimiser(name, passes.stream().map(p -> pass(p, catalogue)).toList()));
      }
    }
    return pipelines;
  }

  private static Optimiser pass(Options options, Catalogue catalogue) {
    if (!options.has("pass")) {
      throw options.fault("pass", "a pass needs the field 'pass'");
    }
    try {
      Optimiser pass = options.choice("pass", "", catalogue.passes()).apply(options);
      options.refuseUnasked();
      return pass;
    } catch (IllegalArgumentException e) {
      throw options.fault("pass", String.valueOf(e.getMessage()));
    }
  }
}
