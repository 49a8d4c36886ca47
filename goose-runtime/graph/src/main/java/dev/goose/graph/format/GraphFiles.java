package dev.goose.graph.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a graph in either the {@linkplain GraphJson graph format} or {@link WfFormat}. */
public final class GraphFiles {
  private static final int HEAD_BYTES = 1 << 16;
  private static final JsonFactory JSON = new JsonFactory();

  private GraphFiles() {}

  /**
   * Reads a file that holds one graph.
   *
   * @throws InvalidGraphException naming the file, the line and the fault
   */
  public static Graph read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new InvalidGraphException(file + ": this is a folder, not a file");
    } else if (Files.size(file) > GraphJson.MAX_BYTES) {
      throw new InvalidGraphException(file + ": a graph file may hold at most 4 GiB");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    }
  }

  /**
   * Reads a stream that holds one graph, to its end.
   *
   * @param source what errors call the stream
   * @throws InvalidGraphException naming the source, the line and the fault
   */
  public static Graph read(InputStream in, String source) throws IOException {
    byte[] head = in.readNBytes(HEAD_BYTES);
    InputStream whole = new SequenceInputStream(new ByteArrayInputStream(head), in);
    return isWfFormat(head) ? WfFormat.read(whole, source) : GraphJson.read(whole, source);
  }

  private static boolean isWfFormat(byte[] head) throws IOException {
    try (JsonParser parser = JSON.createParser(head)) {
      parser.nextToken();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        switch (field) {
          case "schemaVersion", "workflow", "runtimeSystem", "createdAt", "description" -> {
            return true;
          }
          case "version", "nodes", "edges" -> {
            return false;
          }
          default -> {
            parser.nextToken();
            parser.skipChildren();
          }
        }
      }
    } catch (JsonProcessingException e) {
      // The reader that comes next meets the same fault, and says where it is.
    }
    return false;
  }
}
