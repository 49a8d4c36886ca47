package dev.goose.tables;

import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;

/** Looks in the database itself for the tables that it holds. */
final class Kept {
  private Kept() {}

  static Set<String> names() {
    Set<String> names = new HashSet<>();
    try {
      Database.execute(
          "SELECT table_name FROM duckdb_tables()", new Sql(), row -> names.add(row.getString(1)));
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return names;
  }

  static int since(Set<String> earlier) {
    Set<String> now = names();
    now.removeAll(earlier);
    return now.size();
  }
}
