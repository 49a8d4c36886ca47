package dev.goose.graph.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import dev.goose.graph.Graph;
import dev.goose.internal.graph.format.GraphWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The graph format: versioned JSON that holds everything about a graph, nested graphs included.
 * {@code graph.schema.json}, a resource beside this class, describes it, and {@link GraphFiles}
 * reads it from a file.
 */
public final class GraphJson {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .build();

  private GraphJson() {}

  /** Writes a graph to a file, with a line for each node and edge. */
  public static void write(Graph graph, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      write(graph, out);
    }
  }

  /** Writes a graph as UTF-8, with a line for each node and edge, and leaves the stream open. */
  public static void write(Graph graph, OutputStream out) throws IOException {
    try (JsonGenerator generator = JSON.createGenerator(out)) {
      GraphWriter.write(graph, generator.setPrettyPrinter(new LinePerElement()));
      generator.writeRaw('\n');
    }
  }

  /** Keeps files small, yet lets a line number or a diff point at one node or edge. */
  private static final class LinePerElement extends MinimalPrettyPrinter {
    private static final long serialVersionUID = 1;

    @Override
    public void beforeArrayValues(JsonGenerator out) throws IOException {
      String field = out.getOutputContext().getParent().getCurrentName();
      if ("nodes".equals(field) || "edges".equals(field)) {
        out.writeRaw('\n');
      }
    }

    @Override
    public void writeArrayValueSeparator(JsonGenerator out) throws IOException {
      out.writeRaw(',');
      beforeArrayValues(out);
    }
  }
}
