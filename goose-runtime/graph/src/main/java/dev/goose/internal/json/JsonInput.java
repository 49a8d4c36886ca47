package dev.goose.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.goose.internal.graph.format.JsonCursor;
import java.io.IOException;
import java.util.stream.Collectors;

/**
 * Reads a JSON object into the fields of a class, whose initial values are the defaults. A record
 * will not do, since databind reports its unknown fields only after their lines have been passed.
 */
public final class JsonInput {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .visibility(PropertyAccessor.FIELD, Visibility.ANY)
          .addModule(
              new SimpleModule()
                  .addDeserializer(String.class, new CursorDeserialiser<>(JsonCursor::text))
                  .addDeserializer(boolean.class, new CursorDeserialiser<>(JsonCursor::flag))
                  .addDeserializer(int.class, new CursorDeserialiser<>(JsonCursor::count))
                  .addDeserializer(long.class, new CursorDeserialiser<>(JsonCursor::whole))
                  .addDeserializer(Long.class, new CursorDeserialiser<>(JsonCursor::whole))
                  .addDeserializer(double.class, new CursorDeserialiser<>(JsonCursor::number))
                  .addDeserializer(
                      String[].class,
                      new CursorDeserialiser<>(in -> in.list(in::text).toArray(String[]::new))))
          .disable(DeserializationFeature.WRAP_EXCEPTIONS)
          .build();

  private JsonInput() {}

  /**
   * Reads the object that a cursor is on.
   *
   * @param what what errors call the object
   * @throws JsonCursor.Fault if a field is unknown, null or of the wrong type
   */
  public static <T> T read(JsonCursor in, String what, Class<T> type) throws IOException {
    in.object(what);
    try {
      return MAPPER.readerFor(type).withAttribute(JsonCursor.class, in).readValue(in.parser());
    } catch (UnrecognizedPropertyException e) {
      String known =
          e.getKnownPropertyIds().stream()
              .map(String::valueOf)
              .sorted()
              .collect(Collectors.joining(", "));
      throw in.unknown(e.getPropertyName(), what, known);
    }
  }
}
