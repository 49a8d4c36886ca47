package dev.goose.internal.tables.duckdb;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.kernels.Cells;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * A column in the heap, as {@link Cells}. SQL writes and reads it by a row's position, through
 * functions that DuckDB calls on all its threads, so rows need not pass in any order.
 */
public final class HeapColumn {
  private static final AtomicLong NEXT = new AtomicLong();
  private static final Map<Long, HeapColumn> ALLOCATED = new ConcurrentHashMap<>();
  private static boolean registered;

  private final long id = NEXT.incrementAndGet();
  private final ColumnType type;
  private volatile long @Nullable [] cells;
  private volatile boolean lossless = true;

  HeapColumn(ColumnType type) {
    this.type = type;
  }

  public static boolean canHold(ColumnType type) {
    return type != ColumnType.TEXT && type != ColumnType.DECIMAL;
  }

  /** Gives the database the functions, unless it has them. */
  static synchronized void register(Connection connection) throws SQLException {
    if (!registered) {
      register(connection, "goose_put_long", DuckDBColumnType.BIGINT, null, HeapColumn::store);
      register(connection, "goose_put_double", DuckDBColumnType.DOUBLE, null, HeapColumn::store);
      register(connection, "goose_get_long", null, DuckDBColumnType.BIGINT, HeapColumn::load);
      register(connection, "goose_get_double", null, DuckDBColumnType.DOUBLE, HeapColumn::load);
      registered = true;
    }
  }

  void allocate(int rows) {
    cells = new long[rows];
    ALLOCATED.put(id, this);
  }

  void free() {
    cells = null;
    ALLOCATED.remove(id);
  }

  public long[] cells() {
    return Objects.requireNonNull(cells);
  }

  /** Returns whether every value that was put could be held. */
  boolean isLossless() {
    return lossless;
  }

  /** Returns SQL that stores a value, and whose own value means nothing. */
  String put(String position, String value) {
    return type.isFloating()
        ? "goose_put_double(%s, %s, (%s)::DOUBLE)".formatted(id, position, value)
        : "goose_put_long(%s, %s, (%s)::BIGINT)".formatted(id, position, type.fetch(value));
  }

  /** Returns SQL for the value at a position. */
  String get(String position) {
    String cell =
        "goose_get_%s(%s, %s)".formatted(type.isFloating() ? "double" : "long", id, position);
    return Sql.cast(
        switch (type.kind) {
          case DATE, MONTH -> "DATE '1970-01-01' + " + cell + "::INTEGER";
          case TIMESTAMP, TIME -> "make_timestamp(" + cell + ")";
          case INSTANT -> "make_timestamptz(" + cell + ")";
          case ENUM -> "enum_range(%s)[%s + 1]".formatted(Sql.cast("NULL", type), cell);
          default -> cell;
        },
        type);
  }

  private static void register(
      Connection connection,
      String name,
      @Nullable DuckDBColumnType put,
      @Nullable DuckDBColumnType got,
      DuckDBScalarFunction function)
      throws SQLException {
    try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName(name)
          .withParameters(DuckDBColumnType.BIGINT, DuckDBColumnType.BIGINT)
          .withReturnType(Objects.requireNonNullElse(got, DuckDBColumnType.BOOLEAN))
          .withVolatile() // So that it is called once, and only for the rows that reach it.
          .withVectorizedFunction(function);
      if (put != null) {
        builder.withParameter(put);
      }
      builder.register(connection);
    }
  }

  private static HeapColumn namedIn(DuckDBDataChunkReader in) {
    return Objects.requireNonNull(ALLOCATED.get(in.vector(0).getLong(0)));
  }

  private static void store(DuckDBDataChunkReader in, DuckDBWritableVector unused) {
    HeapColumn column = namedIn(in);
    long[] cells = column.cells();
    boolean floating = column.type.isFloating();
    DuckDBReadableVector positions = in.vector(1);
    DuckDBReadableVector values = in.vector(2);
    for (int i = 0, rows = (int) in.rowCount(); i < rows; i++) {
      long cell = Cells.NULL;
      if (!values.isNull(i)) {
        cell = floating ? Cells.of(values.getDouble(i)) : values.getLong(i);
        if (!Cells.canHold(cell)) {
          column.lossless = false;
        }
      }
      cells[(int) positions.getLong(i)] = cell;
    }
  }

  private static void load(DuckDBDataChunkReader in, DuckDBWritableVector out) {
    HeapColumn column = namedIn(in);
    long[] cells = column.cells();
    boolean floating = column.type.isFloating();
    DuckDBReadableVector positions = in.vector(1);
    VectorWriter writer = new VectorWriter(out);
    for (int i = 0, rows = (int) in.rowCount(); i < rows; i++) {
      long cell = cells[(int) positions.getLong(i)];
      if (cell == Cells.NULL) {
        out.setNull(i);
      } else if (floating) {
        writer.setDouble(i, Cells.toDouble(cell));
      } else {
        writer.setLong(i, cell);
      }
    }
  }
}
