package dev.goose.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.goose.graph.format.Cursor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Turns the body of a request or a reply, which is one JSON object, into a value and back. */
public final class Messages {
  /** The most levels of arrays and objects, which leaves room for the deepest graph. */
  public static final int MAX_DEPTH = 256;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();

  /** Reads a value from the cursor. */
  public interface Reader<T> {
    T read(Cursor in) throws IOException;
  }

  /** Writes the fields of a message, into an object that is open. */
  public interface Fields {
    void write(JsonGenerator out) throws IOException;
  }

  private Messages() {}

  /**
   * Reads a message.
   *
   * @throws Cursor.Fault if it is malformed, or the reader refuses it
   */
  public static <T> T read(byte[] message, Reader<T> reader) {
    try (JsonParser parser = JSON.createParser(message)) {
      Cursor in = new Cursor(parser);
      return in.document("message", () -> reader.read(in));
    } catch (IOException unknownEncoding) {
      throw new Cursor.Fault(1, "malformed JSON: " + unknownEncoding.getMessage());
    }
  }

  /** Returns a reader of one field, which passes over any others that a newer service adds. */
  public static <T> Reader<T> field(String name, Reader<T> reader) {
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
      return Cursor.required(value, line, "a reply", name);
    };
  }

  /** Returns a message, in UTF-8. */
  public static byte[] write(Fields fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = JSON.createGenerator(bytes)) {
      out.writeStartObject();
      fields.write(out);
      out.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Writes a field unless its amount is unknown or unlimited, for which JSON has no number. */
  public static void writeAmount(JsonGenerator out, String field, double amount)
      throws IOException {
    if (Double.isFinite(amount)) {
      out.writeNumberField(field, amount);
    }
  }
}
