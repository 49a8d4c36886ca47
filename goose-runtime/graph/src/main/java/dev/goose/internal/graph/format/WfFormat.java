package dev.goose.internal.graph.format;

import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads WfFormat 1.5 and 1.6, in which the WfCommons project records runs of scientific workflows.
 *
 * <p>Each task is a node, whose {@linkplain dev.goose.graph.Node#task() task} is its program (for
 * Nextflow, its name less any tag). Each file is an endpoint, and an edge that carries it costs its
 * size. A parent that passes no file is an edge of no bytes. A node's cost holds its time, CPU and
 * memory, and the sizes of its input files ({@code BYTES_MOVED}) and output files ({@code
 * BYTES_STORED}).
 */
public final class WfFormat {

  /** The graph's attribute that holds the workflow's name. */
  public static final String NAME = "workflow";

  /** The graph's attribute that says when it ran: an ISO instant, or else as it was written. */
  public static final String EXECUTED_AT = "executedAt";

  private WfFormat() {}

  /**
   * Reads a stream that holds one workflow, and leaves it open.
   *
   * @param source what errors call the stream
   * @throws InvalidGraphException naming the source, the line and the fault
   */
  public static Graph read(InputStream in, String source) throws IOException {
    try {
      return JsonCursor.read(in, "workflow", cursor -> new WorkflowReader(cursor).read()).toGraph();
    } catch (JsonCursor.Fault e) {
      throw new InvalidGraphException(e.in(source), e);
    }
  }
}
