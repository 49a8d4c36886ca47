package dev.goose.graph.format;

import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.internal.graph.format.GraphReader;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.graph.format.WfFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** Reads a graph in either the {@linkplain GraphJson graph format} or WfCommons' WfFormat. */
public final class GraphFiles {
  private static final int HEAD_BYTES = 1 << 16;

  private GraphFiles() {}

  /**
   * Reads a file that holds one graph.
   *
   * @throws InvalidGraphException naming the file, the line and the fault
   */
  public static Graph read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new InvalidGraphException(file + ": this is a folder, not a file");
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
    if (isWfFormat(head)) {
      return WfFormat.read(whole, source);
    }
    try {
      return JsonCursor.read(whole, "graph", GraphReader::read);
    } catch (JsonCursor.Fault e) {
      throw new InvalidGraphException(e.in(source), e);
    }
  }

  /** A long description may hide every other field of a workflow, but for its name. */
  private static boolean isWfFormat(byte[] head) throws IOException {
    Set<String> telling = Set.of("nodes", "edges", "schemaVersion", "workflow");
    Optional<String> field = JsonCursor.firstField(head, telling);
    return field.isPresent()
        ? Set.of("schemaVersion", "workflow").contains(field.get())
        : JsonCursor.firstField(head, Set.of("name", "description")).isPresent();
  }
}
