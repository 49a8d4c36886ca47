package dev.goose.cli.view;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.goose.graph.format.GraphFiles;
import dev.goose.graph.format.GraphJson;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/**
 * A file as the page takes it: {@code {"kind", "source", "content"}}. Every graph in it is checked
 * and put in the graph format here. The page checks the other fields, against the types it uses.
 */
final class Document {
  /** Half of the longest string that Chromium can hold. */
  static final int MAX_BYTES = 256 << 20;

  private static final int VERSION = 1;
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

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
      GraphJson.write(GraphFiles.read(new ByteArrayInputStream(bytes), file.toString()), out);
    } else {
      copy(out);
    }
    out.writeEndObject();
  }

  /** Goes by the first of the outermost fields that only one kind has. */
  private Kind kind() throws IOException {
    try (JsonParser in = JSON.createParser(bytes)) {
      in.nextToken();
      for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
        in.nextToken();
        switch (field) {
          case "nodes", "workflow" -> {
            return Kind.GRAPH;
          }
          case "chosen", "pipelines" -> {
            return Kind.EXPLANATION;
          }
          case "format" -> {
            if (in.getText().equals("goose-run")) {
              return Kind.RUN;
            }
            throw fault(in, "the format is '" + in.getText() + "', but a run's is 'goose-run'");
          }
          case "jobs" ->
              throw fault(in, "a list of jobs has no graph; optimise with --format explanation");
          default -> in.skipChildren();
        }
      }
    } catch (JsonProcessingException | CharConversionException e) {
      // The graph's reader meets the same fault, and says where it is.
    }
    return Kind.GRAPH;
  }

  private void copy(JsonGenerator out) throws IOException {
    try (JsonParser in = JSON.createParser(bytes)) {
      try {
        copyFields(in, out);
      } catch (JsonEOFException e) {
        throw fault(in, "the text ends before the document does");
      } catch (JsonProcessingException e) {
        throw fault(in, "malformed JSON: " + e.getOriginalMessage());
      }
    }
  }

  private void copyFields(JsonParser in, JsonGenerator out) throws IOException {
    Set<String> fields = new HashSet<>();
    in.nextToken();
    out.writeStartObject();
    while (in.nextToken() == JsonToken.FIELD_NAME) {
      String field = Objects.requireNonNull(in.currentName());
      fields.add(field);
      in.nextToken();
      out.writeFieldName(field);
      if (field.equals("graph")) {
        GraphJson.write(GraphJson.read(in, file.toString()), out);
      } else if (field.equals("version") && in.getValueAsDouble() != VERSION) {
        throw fault(in, "the version is " + in.getText() + ", but only " + VERSION + " is read");
      } else {
        out.copyCurrentStructure(in);
      }
    }
    out.writeEndObject();
    for (String field : List.of("version", "graph")) {
      if (!fields.contains(field)) {
        throw fault(in, "the field '" + field + "' is missing");
      }
    }
    if (in.nextToken() != null) {
      throw fault(in, "there is more after the end of the document");
    }
  }

  private IllegalArgumentException fault(JsonParser in, String message) {
    return new IllegalArgumentException(
        file + ":" + in.currentLocation().getLineNr() + ": " + message);
  }
}
