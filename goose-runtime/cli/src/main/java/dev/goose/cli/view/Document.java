package dev.goose.cli.view;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.goose.graph.Graph;
import dev.goose.graph.format.GraphFiles;
import dev.goose.internal.graph.format.GraphReader;
import dev.goose.internal.graph.format.GraphWriter;
import dev.goose.internal.graph.format.JsonCursor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/**
 * A file as the page takes it: {@code {"kind", "source", "content"}}. Every graph in it is checked
 * and put in the graph format here. The page checks the other fields, against the types it uses.
 */
final class Document {
  /** Half of the longest string that Chromium can hold. */
  static final int MAX_BYTES = 256 << 20;

  private static final int VERSION = 1;

  private enum Kind {
    GRAPH,
    EXPLANATION,
    RUN
  }

  private final Path file;
  private final byte[] bytes;

  private Document(Path file, byte[] bytes) {
    this.file = file;
    this.bytes = bytes;
  }

  static Document read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(file + ": this is a folder, not a file");
    }
    // A pipe has no size, so what is read is measured too.
    requireShowable(file, Files.size(file));
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      requireShowable(file, bytes.length);
      return new Document(file, bytes);
    }
  }

  private static void requireShowable(Path file, long size) {
    if (size > MAX_BYTES) {
      throw new IllegalArgumentException(
          file + ": the visualiser shows at most " + (MAX_BYTES >> 20) + " MiB");
    }
  }

  void write(JsonGenerator out) throws IOException {
    Kind kind = kind();
    out.writeStartObject();
    out.writeStringField("kind", kind.name().toLowerCase(Locale.ROOT));
    out.writeStringField("source", String.valueOf(file.getFileName()));
    out.writeFieldName("content");
    if (kind == Kind.GRAPH) {
      GraphWriter.write(GraphFiles.read(new ByteArrayInputStream(bytes), file.toString()), out);
    } else {
      try {
        JsonCursor.read(new ByteArrayInputStream(bytes), "document", in -> copy(in, out));
      } catch (JsonCursor.Fault e) {
        throw new IllegalArgumentException(e.in(file.toString()), e);
      }
    }
    out.writeEndObject();
  }

  /** Goes by the first of the outermost fields that only one kind has. */
  private Kind kind() throws IOException {
    Set<String> telling = Set.of("nodes", "workflow", "chosen", "pipelines", "format");
    return switch (JsonCursor.firstField(bytes, telling).orElse("")) {
      case "nodes", "workflow" -> Kind.GRAPH;
      case "chosen", "pipelines" -> Kind.EXPLANATION;
      case "format" -> Kind.RUN;
      default -> {
        if (JsonCursor.firstField(bytes, Set.of("jobs")).isPresent()) {
          throw new IllegalArgumentException(
              file + ":1: a list of jobs has no graph; optimise with --format explanation");
        }
        yield Kind.GRAPH;
      }
    };
  }

  /** Copies an explanation or a run, and returns its graph. */
  private static Graph copy(JsonCursor in, JsonGenerator out) throws IOException {
    int line = in.object("a document");
    Graph graph = null;
    Long version = null;
    out.writeStartObject();
    for (String field = in.field(); field != null; field = in.field()) {
      out.writeFieldName(field);
      if (field.equals("graph")) {
        graph = GraphReader.read(in);
        GraphWriter.write(graph, out);
        continue;
      } else if (field.equals("version")) {
        version = in.whole();
        if (version != VERSION) {
          throw in.fault("the version is " + version + ", but only " + VERSION + " is read");
        }
      } else if (field.equals("format") && !in.text().equals("goose-run")) {
        throw in.fault("the format is '" + in.text() + "', but a run's is 'goose-run'");
      }
      out.copyCurrentStructure(in.parser());
    }
    out.writeEndObject();
    JsonCursor.required(version, line, "the document", "version");
    return JsonCursor.required(graph, line, "the document", "graph");
  }
}
