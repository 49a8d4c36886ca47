package dev.goose.optimise.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.goose.optimise.CostComparator;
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
 */
public final class PipelinesJson {
  /** The only version that is read. */
  public static final int VERSION = 1;

  /** The most pipelines in a file, and the most passes in a pipeline. */
  public static final int MAX_LISTED = 100;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxDocumentLength(1 << 20)
                  .maxNestingDepth(20)
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .build();

  private PipelinesJson() {}

  /**
   * Reads a stream of at most 1 MiB, and leaves it open.
   *
   * @param source what errors call the stream
   * @throws IllegalArgumentException naming the source, the line and the fault
   */
  public static ParallelOptimiser read(InputStream in, String source, Catalogue catalogue)
      throws IOException {
    try (JsonParser parser = JSON.createParser(in)) {
      try {
        parser.nextToken();
        Options root = Options.read(parser, source);
        if (parser.nextToken() != null) {
          throw root.fault("there is more after the end of the pipelines");
        }
        return pipelines(root, catalogue);
      } catch (JsonProcessingException e) {
        String fault = e instanceof JsonEOFException ? "it ends too soon" : e.getOriginalMessage();
        throw new IllegalArgumentException(
            source + ":" + parser.currentLocation().getLineNr() + ": malformed JSON: " + fault, e);
      }
    }
  }

  private static ParallelOptimiser pipelines(Options root, Catalogue catalogue) {
    int version = root.whole("version", 0, Integer.MAX_VALUE);
    if (version != VERSION) {
      throw root.fault(
          root.has("version")
              ? "the version is " + version + ", but this GOOSE reads only version " + VERSION
              : "pipelines need the field \"version\": " + VERSION);
    }
    CostComparator comparator = root.choice("comparator", "makespan", catalogue.comparators());
    List<Optimiser> pipelines = new ArrayList<>();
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
    root.refuseUnasked();
    return new ParallelOptimiser(pipelines, comparator);
  }

  private static Optimiser pass(Options options, Catalogue catalogue) {
    if (!options.has("pass")) {
      throw options.fault("a pass needs the field 'pass'");
    }
    try {
      Optimiser pass = options.choice("pass", "", catalogue.passes()).apply(options);
      options.refuseUnasked();
      return pass;
    } catch (Options.Fault e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw options.fault(String.valueOf(e.getMessage()));
    }
  }
}
