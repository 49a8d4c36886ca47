package dev.goose.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.goose.graph.Graph;
import dev.goose.internal.graph.format.GraphWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes records, maps and the fields of other objects as JSON, in UTF-8. A graph is written in the
 * graph format. A field is left out if it is null, or an amount that is unknown or unlimited.
 */
public final class JsonOutput {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .visibility(PropertyAccessor.FIELD, Visibility.ANY)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(
                  Include.CUSTOM, Include.CUSTOM, Omitted.class, Omitted.class))
          .addModule(new SimpleModule().addSerializer(Graph.class, new GraphSerialiser()))
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(SerializationFeature.WRAP_EXCEPTIONS)
          .build();

  private JsonOutput() {}

  /** Returns a value's JSON. */
  public static byte[] toBytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a value and ends its line, and leaves the stream open. */
  public static void write(Object value, OutputStream out) throws IOException {
    MAPPER.writeValue(out, value);
    out.write('\n');
    out.flush();
  }

  /** Returns a list whose items are made as they are written, and so never all held at once. */
  public static <T> List<T> lazyList(int size, IntFunction<T> item) {
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return item.apply(index);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  /** Databind leaves out each value that this claims to equal. */
  @SuppressWarnings({"EqualsHashCode", "overrides"})
  private static final class Omitted {
    @Override
    public boolean equals(@Nullable Object value) {
      return value == null || (value instanceof Double amount && !Double.isFinite(amount));
    }
  }

  private static final class GraphSerialiser extends JsonSerializer<Graph> {
    @Override
    public void serialize(Graph graph, JsonGenerator out, SerializerProvider unused)
        throws IOException {
      GraphWriter.write(graph, out);
    }
  }
}
