package dev.goose.internal.tables.duckdb;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Fills a function's result with longs or doubles. The driver takes a lock for each value that it
 * is given, which makes it four times as slow, so they go straight to its buffers if those are
 * found.
 */
final class VectorWriter {
  private static final @Nullable VarHandle DATA = findBuffer("data");
  private static final @Nullable VarHandle VALIDITY = findBuffer("validity");

  private final DuckDBWritableVector vector;
  private final @Nullable ByteBuffer data;

  VectorWriter(DuckDBWritableVector vector) {
    this.vector = vector;
    if (DATA == null || VALIDITY == null) {
      data = null;
      return;
    }
    data = (ByteBuffer) DATA.get(vector);
    // Each row has a bit, which the driver clears to make it null.
    ByteBuffer validity = (ByteBuffer) VALIDITY.get(vector);
    for (int at = 0; at < validity.capacity(); at += Long.BYTES) {
      validity.putLong(at, -1);
    }
  }

  void setLong(int row, long value) {
    if (data == null) {
      vector.setLong(row, value);
    } else {
      data.putLong(row * Long.BYTES, value);
    }
  }

  void setDouble(int row, double value) {
    if (data == null) {
      vector.setDouble(row, value);
    } else {
      data.putDouble(row * Double.BYTES, value);
    }
  }

  private static @Nullable VarHandle findBuffer(String field) {
    try {
      return MethodHandles.privateLookupIn(DuckDBWritableVector.class, MethodHandles.lookup())
          .findVarHandle(DuckDBWritableVector.class, field, ByteBuffer.class);
    } catch (ReflectiveOperationException e) {
      return null; // Another version of the driver.
    }
  }
}
