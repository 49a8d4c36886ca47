package dev.goose.internal.history.store;

import dev.goose.internal.history.ExecutionRow;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Runs statements on a connection. Values are always bound, and NaN is bound as null. */
final class Sql {
  // Both keep a statement well under the 32,766 parameters that either database allows.
  private static final int MOST_IN_A_LIST = 1000;
  private static final int ROWS_AT_ONCE = 100;

  /** Takes in the current row of a result. */
  interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  private final Connection connection;

  Sql(Connection connection) {
    this.connection = connection;
  }

  /** Returns a column's number, or NaN for null. */
  static double amount(ResultSet row, int column) throws SQLException {
    double amount = row.getDouble(column);
    return row.wasNull() ? Double.NaN : amount;
  }

  /** Starts a transaction. If it is never committed, closing the connection undoes it. */
  void begin() throws SQLException {
    connection.setAutoCommit(false);
  }

  /** Unlike {@link Connection#commit}, this does not take SQLite's write lock again at once. */
  void commit() throws SQLException {
    connection.setAutoCommit(true);
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs several statements, none of which returns rows. */
  void script(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  int update(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, 0, values);
      return statement.executeUpdate();
    }
  }

  /**
   * Runs an insertion whose {@code (?)} stands for any number of rows, and reads any that it
   * returns. A batch would not do: the counts that say which of its rows were new are lost if
   * PostgreSQL's URL asks for batches to be rewritten.
   */
  void insert(String sql, List<@Nullable Object[]> rows, RowReader reader) throws SQLException {
    int from = 0;
    while (from < rows.size()) {
      int count = Math.min(ROWS_AT_ONCE, rows.size() - from);
      int width = rows.get(0).length;
      String values = String.join(",", Collections.nCopies(count, "(" + placeholders(width) + ")"));
      try (PreparedStatement statement = connection.prepareStatement(sql.replace("(?)", values))) {
        for (; from + count <= rows.size(); from += count) {
          for (int row = 0; row < count; row++) {
            bind(statement, row * width, rows.get(from + row));
          }
          if (statement.execute()) {
            read(statement.getResultSet(), reader);
          }
        }
      }
    }
  }

  private static void read(ResultSet rows, RowReader reader) throws SQLException {
    try (rows) {
      while (rows.next()) {
        reader.read(rows);
      }
    }
  }

  /** Returns the first column of the first row, if there is one. */
  OptionalLong number(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, 0, values);
      try (ResultSet row = statement.executeQuery()) {
        return row.next() ? OptionalLong.of(row.getLong(1)) : OptionalLong.empty();
      }
    }
  }

  void query(String sql, RowReader reader, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, 0, values);
      read(statement.executeQuery(), reader);
    }
  }

  /** Runs a query whose {@code (?)} stands for any number of names. */
  void queryAmong(String sql, Collection<String> names, RowReader reader) throws SQLException {
    List<String> all = new ArrayList<>();
    for (String name : names) {
      if (ExecutionRow.isStorable(name)) { // PostgreSQL refuses even to look for a NUL.

        all.add(name);
      }
    }
    for (int from = 0; from < all.size(); from += MOST_IN_A_LIST) {
      List<String> some = all.subList(from, Math.min(all.size(), from + MOST_IN_A_LIST));
      query(sql.replace("?", placeholders(some.size())), reader, some.toArray());
    }
  }

  private static String placeholders(int count) {
    return String.join(",", Collections.nCopies(count, "?"));
  }

  private static void bind(PreparedStatement statement, int before, @Nullable Object[] values)
      throws SQLException {
    for (int index = 0; index < values.length; index++) {
      if (values[index] instanceof Double amount && amount.isNaN()) {
        statement.setNull(before + index + 1, Types.DOUBLE);
      } else {
        statement.setObject(before + index + 1, values[index]);
      }
    }
  }
}
