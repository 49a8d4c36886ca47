package dev.goose.internal.tables.files;

import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** The columns of a Parquet file that mean something else to pandas than their types say. */
final class PandasColumns {
  private PandasColumns() {}

  /** Returns whether a column holds the labels of a frame's rows, which pandas does not show. */
  static boolean isUnnamedIndex(String column) {
    return column.matches("__index_level_\\d+__");
  }

  /** Returns whether a column holds periods, which are stored as counts since 1970. */
  static boolean isPeriod(Path file, String column) {
    Sql sql = new Sql();
    boolean[] found = {false};
    try {
      Database.execute(
          """
          SELECT 1 FROM (
            SELECT unnest(json_extract(TRY_CAST(try(decode(value)) AS JSON), '$.columns[*]')) AS c
            FROM parquet_kv_metadata(%s) WHERE key = 'pandas')
          WHERE (c ->> 'field_name') = %s AND starts_with(c ->> 'numpy_type', 'period[')"""
              .formatted(sql.bind(FileSet.literally(List.of(file))), sql.bind(column)),
          sql,
          row -> found[0] = true);
    } catch (SQLException e) {
      throw ParquetFooter.unreadable(file, e);
    }
    return found[0];
  }
}
