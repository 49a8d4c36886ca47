package dev.goose.graph.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads WfFormat 1.5, in which the WfCommons project records runs of scientific workflows.
 *
 * <p>Each task is a node, whose {@linkplain dev.goose.graph.Node#task() task} is its program (for
 * Nextflow, its name). Each file is an endpoint, and an edge that carries it costs its size. A
 * parent that passes no file is an edge of no bytes. A node's cost holds its time, CPU and memory,
 * and the sizes of its input files ({@code BYTES_MOVED}) and output files ({@code BYTES_STORED}).
 */
public final class WfFormat {
  /** The only version that is read. */
  public static final String VERSION = "1.5";

  /** The graph's attribute that holds the workflow's name. */
  public static final String NAME = "workflow";

  /** The graph's attribute that says when it ran: an ISO instant, or else as it was written. */
  public static final String EXECUTED_AT = "executedAt";

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxDocumentLength(GraphJson.MAX_BYTES)
                  .maxNestingDepth(GraphJson.MAX_DEPTH)
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .build();

  private WfFormat() {}

  /**
   * Reads a file that holds one workflow.
   *
   * @throws InvalidGraphException naming the file, the line and the fault
   */
  public static Graph read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    }
  }

  /**
   * Reads a stream that holds one workflow, and leaves it open.
   *
   * @param source what errors call the stream
   * @throws InvalidGraphException naming the source, the line and the fault
   */
  public static Graph read(InputStream in, String source) throws IOException {
    try (JsonParser parser = JSON.createParser(in)) {
      return new WorkflowReader(parser).read(source);
    }
  }
}
