package dev.goose.internal.history.store;

import dev.goose.cost.Call;
import dev.goose.history.Execution;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Measures;
import dev.goose.internal.history.Parameters;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads and writes executions, with their measurements. The caller holds the transaction. */
final class RawTables {
  /** So many rows are read at a time, which bounds both memory and how long a lock is held. */
  static final int BATCH = 5000;

  private static final String COLUMNS =
      "id, task, run, ran_at, calls, failed, input_bytes, key_hash, parameters, seconds,"
          + " output_bytes, gpu_seconds";

  /**
   * By task, so that a backlog rewrites each task's aggregate once, and not once for each batch.
   */
  private static final String WAITING =
      " FROM goose_executions WHERE rolled_up = 0 ORDER BY task, position LIMIT ";

  private RawTables() {}

  /** Inserts the rows whose ids are new, and returns how many those are. */
  static int insert(Sql sql, List<ExecutionRow> rows) throws SQLException {
    long now = System.currentTimeMillis();
    List<@Nullable Object[]> values = new ArrayList<>();
    for (ExecutionRow row : rows) {
      Execution execution = row.execution();
      Call call = execution.call();
      values.add(
          new Object[] {
            row.id(),
            call.task(),
            row.run(),
            // A row from the future would outrank every real run until then.
            Math.max(0, Math.min(row.ranAt(), now)),
            execution.count(),
            execution.failed(),
            Measures.orUnknown(call.inputBytes()),
            call.keyHash().isPresent() ? call.keyHash().getAsLong() : null,
            Parameters.format(call.parameters()),
            execution.seconds(),
            execution.outputBytes(),
            execution.gpuSeconds()
          });
    }
    List<ExecutionRow> added = insertNew(sql, "goose_executions (" + COLUMNS + ")", rows, values);
    for (MeasurementTable table : MeasurementTable.values()) {
      table.insert(sql, added);
    }
    return added.size();
  }

  /** Notes that rows have been imported, and returns those that never were before. */
  static List<ExecutionRow> markImported(Sql sql, List<ExecutionRow> rows) throws SQLException {
    List<@Nullable Object[]> ids = new ArrayList<>();
    for (ExecutionRow row : rows) {
      ids.add(new Object[] {row.id()});
    }
    return insertNew(sql, "goose_imported (id)", rows, ids);
  }

  /** Inserts the values of some rows, and returns the first row of each id that was new. */
  private static List<ExecutionRow> insertNew(
      Sql sql, String table, List<ExecutionRow> rows, List<@Nullable Object[]> values)
      throws SQLException {
    Set<String> ids = new HashSet<>();
    sql.insert(
        "INSERT INTO " + table + " VALUES (?) ON CONFLICT (id) DO NOTHING RETURNING id",
        values,
        row -> ids.add(row.getString(1)));
    List<ExecutionRow> added = new ArrayList<>();
    for (ExecutionRow row : rows) {
      if (ids.remove(row.id())) {
        added.add(row);
      }
    }
    return added;
  }

  static boolean anyWaiting(Sql sql) throws SQLException {
    return sql.number("SELECT position" + WAITING + 1).isPresent();
  }

  /**
   * Marks a batch of rows as rolled up, and returns them. Each row has its own mark because
   * positions are handed out before commits: a watermark would pass over a late one.
   */
  static NavigableMap<Long, ExecutionRow> claim(Sql sql) throws SQLException {
    return read(
        sql,
        "UPDATE goose_executions SET rolled_up = 1 WHERE position IN (SELECT position"
            + WAITING
            + BATCH
            + ") RETURNING "
            + COLUMNS
            + ", position");
  }

  /** Returns the batch of rows that follows a position. */
  static NavigableMap<Long, ExecutionRow> after(Sql sql, long position) throws SQLException {
    return read(
        sql,
        "SELECT "
            + COLUMNS
            + ", position FROM goose_executions WHERE position > ? ORDER BY position LIMIT "
            + BATCH,
        position);
  }

  private static NavigableMap<Long, ExecutionRow> read(Sql sql, String query, Object... values)
      throws SQLException {
    record RowHeader(long position, String id, @Nullable String run, long ranAt) {}
    List<RowHeader> headers = new ArrayList<>();
    Map<String, Execution.Builder> executions = new HashMap<>();
    sql.query(
        query,
        row -> {
          headers.add(
              new RowHeader(
                  row.getLong(13),
                  row.getString(1),
                  row.getString(3) == null ? null : name(row, 3),
                  row.getLong(4)));
          executions.put(row.getString(1), execution(row));
        },
        values);
    for (MeasurementTable table : MeasurementTable.values()) {
      table.read(sql, executions);
    }
    NavigableMap<Long, ExecutionRow> rows = new TreeMap<>();
    for (RowHeader header : headers) {
      Execution execution = Objects.requireNonNull(executions.get(header.id())).build();
      rows.put(
          header.position(),
          new ExecutionRow(
              ExecutionRow.storable(header.id()), header.run(), header.ranAt(), execution));
    }
    return rows;
  }

  private static Execution.Builder execution(ResultSet row) throws SQLException {
    long hash = row.getLong(8);
    OptionalLong key = row.wasNull() ? OptionalLong.empty() : OptionalLong.of(hash);
    Call call = new Call(name(row, 2), Sql.amount(row, 7), key, parameters(row.getString(9)));
    return Execution.builder(call)
        .count(row.getLong(5))
        .failed(row.getBoolean(6))
        .seconds(Sql.amount(row, 10))
        .outputBytes(Sql.amount(row, 11))
        .gpuSeconds(Sql.amount(row, 12));
  }

  /** SQLite lets another program store a NUL, or bytes that are not text. */
  private static String name(ResultSet row, int column) throws SQLException {
    return ExecutionRow.storable(row.getString(column));
  }

  /** No constraint can check this column, and one bad row must not stop every later roll-up. */
  private static Map<String, Double> parameters(String text) {
    try {
      return Parameters.parse(text);
    } catch (IllegalArgumentException malformed) {
      return Map.of();
    }
  }

  /** Deletes a batch of the rows that were recorded before a time, and says if any were. */
  static boolean expire(Sql sql, Dialect dialect, long before) throws SQLException {
    int deleted = expire(sql, dialect, "goose_executions", "rolled_up = 1", before);
    for (MeasurementTable table : MeasurementTable.values()) {
      deleted += expire(sql, dialect, table.table(), "TRUE", before);
    }
    return deleted > 0;
  }

  private static int expire(Sql sql, Dialect dialect, String table, String condition, long before)
      throws SQLException {
    String expired =
        "SELECT ${rowid} FROM "
            + table
            + " WHERE recorded_at < ? AND "
            + condition
            + " LIMIT "
            + BATCH;
    // Asking first spares a store with nothing to delete, which may be read-only, a write.
    return sql.number(dialect.render("SELECT 1 WHERE EXISTS (" + expired + ")"), before).isEmpty()
        ? 0
        : sql.update(
            dialect.render("DELETE FROM " + table + " WHERE ${rowid} IN (" + expired + ")"),
            before);
  }
}
