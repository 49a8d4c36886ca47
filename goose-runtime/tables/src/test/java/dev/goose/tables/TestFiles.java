package dev.goose.tables;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** Makes the files that tests read, and their folders. */
final class TestFiles {
  private TestFiles() {}

  static Path text(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** Writes what DuckDB gives for a SELECT clause. */
  static Path parquet(Path file, String columns) {
    Sql sql = new Sql();
    try {
      Files.createDirectories(file.getParent());
      Database.execute(
          "COPY (SELECT " + columns + ") TO " + sql.bind(file.toString()) + " (FORMAT parquet)",
          sql,
          row -> {});
    } catch (IOException | SQLException e) {
      throw new AssertionError(e);
    }
    return file;
  }

  /** Returns the message with which a table's rows are refused. */
  static String refusal(Table<?> table) {
    return assertThrows(TableException.class, table::rows).getMessage();
  }
}
