package dev.goose.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import dev.goose.internal.graph.format.JsonCursor;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Reads a field for {@link JsonInput} through the document's {@link JsonCursor}, so that a wrong
 * value is refused in the same words as in a graph.
 */
public class CursorDeserialiser<T> extends JsonDeserializer<T> {
  private final JsonCursor.Reader<T> reader;

  /** Makes a deserialiser of whatever a reader reads. */
  protected CursorDeserialiser(JsonCursor.Reader<T> reader) {
    this.reader = reader;
  }

  @Override
  public final T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    return reader.read((JsonCursor) context.getAttribute(JsonCursor.class));
  }

  /** Lets the reader refuse a null, which databind would otherwise store. */
  @Override
  public final T getNullValue(DeserializationContext context) {
    try {
      return deserialize(context.getParser(), context);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a time, a size or the like. */
  public static final class Amount extends CursorDeserialiser<Double> {
    Amount() {
      super(JsonCursor::amount);
    }
  }
}
