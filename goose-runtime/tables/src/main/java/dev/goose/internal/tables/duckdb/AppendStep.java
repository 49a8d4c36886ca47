package dev.goose.internal.tables.duckdb;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.tables.expression.ColumnType;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Fills a temporary table, whose columns are {@code v0}, {@code v1} and so on, from Java. */
public record AppendStep(String table, List<ColumnType> types, Sql.Feed rows)
    implements Database.Action {
  @Override
  public void on(DuckDBConnection connection, Consumer<Database.Stop> running) throws SQLException {
    AtomicBoolean stopped = new AtomicBoolean();
    running.accept(() -> stopped.set(true));
    String columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> "v" + i + " " + types.get(i).appendedAs().sql)
            .collect(joining(", "));
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TEMP TABLE " + table + " (" + columns + ")");
    }
    try (DuckDBAppender appender = connection.createAppender("temp", "main", table)) {
      rows.into(
          cells -> {
            if (stopped.get()) {
              throw new SQLException("Interrupted");
            }
            appender.beginRow();
            for (int i = 0; i < types.size(); i++) {
              types.get(i).append(appender, cells.apply(i));
            }
            appender.endRow();
          });
    }
  }
}
