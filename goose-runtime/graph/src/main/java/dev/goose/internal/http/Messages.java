package dev.goose.internal.http;

import dev.goose.internal.graph.format.JsonCursor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads the body of a request or a reply, which is one JSON object. */
public final class Messages {
  private static final int BRIEF_END = 1_000;

  private Messages() {}

  /**
   * Reads a message.
   *
   * @throws JsonCursor.Fault if it is malformed, or the reader refuses it
   */
  public static <T> T read(byte[] message, JsonCursor.Reader<T> reader) {
    try {
      return JsonCursor.read(new ByteArrayInputStream(message), "message", reader);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a reader of one field, which passes over any others that a newer service adds. */
  public static <T> JsonCursor.Reader<T> field(String name, JsonCursor.Reader<T> reader) {
    return in -> {
      int line = in.object("a reply");
      T value = null;
      for (String field = in.field(); field != null; field = in.field()) {
        if (field.equals(name)) {
          value = reader.read(in);
        } else {
          in.parser().skipChildren();
        }
      }
      return JsonCursor.required(value, line, "a reply", name);
    };
  }

  /** Returns an error's text without its middle, if it quotes more than anyone would read. */
  public static String brief(String error) {
    return error.length() <= 2 * BRIEF_END
        ? error
        : error.substring(0, BRIEF_END) + " ... " + error.substring(error.length() - BRIEF_END);
  }
}
