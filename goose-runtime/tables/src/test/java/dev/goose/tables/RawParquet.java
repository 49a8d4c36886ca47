package dev.goose.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes a Parquet file of one column, {@code v}, in forms that Arrow and Spark write and DuckDB
 * does not. A Thrift structure is a map from the field numbers of {@code parquet.thrift}.
 */
final class RawParquet {
  static final int INT32 = 1;
  static final int INT64 = 2;
  static final int INT96 = 3;
  static final int DOUBLE = 5;
  static final int FIXED_BYTES = 7;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  private RawParquet() {}

  /** Returns a buffer for values in Parquet's plain encoding. */
  static ByteBuffer plain(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Takes more fields for the column's SchemaElement, and those of its Statistics. */
  static Path write(
      Path file,
      int type,
      Map<Integer, ?> element,
      Map<Integer, ?> statistics,
      int rows,
      ByteBuffer values)
      throws IOException {
    RawParquet parquet = new RawParquet();
    int size = values.capacity();
    parquet.out.writeBytes("PAR1".getBytes(UTF_8));
    parquet.value(Map.of(1, 0, 2, size, 3, size, 5, Map.of(1, rows, 2, 0, 3, 3, 4, 3)));
    byte[] page = new byte[size];
    values.get(0, page);
    parquet.out.writeBytes(page);
    int footer = parquet.out.size();
    long chunk = footer - 4L;
    long count = rows;
    Map<Integer, Object> column = new HashMap<>(Map.of(1, type, 3, 0, 4, "v"));
    column.putAll(element);
    Map<Integer, ?> metadata =
        Map.of(
            1,
            type,
            2,
            List.of(0),
            3,
            List.of("v"),
            4,
            0,
            5,
            count,
            6,
            chunk,
            7,
            chunk,
            9,
            4L,
            12,
            statistics);
    Map<Integer, ?> rowGroup = Map.of(1, List.of(Map.of(2, 4L, 3, metadata)), 2, chunk, 3, count);
    parquet.value(
        Map.of(1, 1, 2, List.of(Map.of(4, "root", 5, 1), column), 3, count, 4, List.of(rowGroup)));
    parquet.out.writeBytes(plain(4).putInt(parquet.out.size() - footer).array());
    parquet.out.writeBytes("PAR1".getBytes(UTF_8));
    return Files.write(file, parquet.out.toByteArray());
  }

  /** Writes in Thrift's compact protocol, for the small numbers and short lists used here. */
  private void value(Object value) {
    if (value instanceof Number number) {
      long rest = number.longValue() * 2;
      for (; rest > 127; rest >>= 7) {
        out.write((int) (rest & 127) | 128);
      }
      out.write((int) rest);
    } else if (value instanceof String text) {
      value(text.getBytes(UTF_8));
    } else if (value instanceof byte[] bytes) {
      out.write(bytes.length);
      out.writeBytes(bytes);
    } else if (value instanceof List<?> list) {
      out.write(list.size() << 4 | code(list.get(0)));
      list.forEach(this::value);
    } else if (value instanceof Map<?, ?> fields) {
      int last = 0;
      for (Map.Entry<?, ?> field : new TreeMap<>(fields).entrySet()) {
        int number = (Integer) field.getKey();
        out.write((number - last) << 4 | code(field.getValue()));
        value(field.getValue());
        last = number;
      }
      out.write(0);
    }
  }

  private static int code(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 2;
    } else if (value instanceof Number) {
      return value instanceof Long ? 6 : 5;
    } else if (value instanceof List) {
      return 9;
    }
    return value instanceof Map ? 12 : 8;
  }
}
