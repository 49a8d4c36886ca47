package dev.goose.samples.sales;

import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Task;
import dev.goose.tables.Table;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/**
 * Reads a file, keeps the rows where {@code a > 3}, and sums {@code z} by {@code x} and by {@code
 * y}.
 */
@Pipeline
public interface Sales {
  record Inputs(Path file) {}

  record Row(int a, int x, int y, double z, String note) {}

  @Task
  static Table<Row> rows(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".parquet")
        ? Table.parquet(file, Row.class)
        : Table.csv(file, Row.class);
  }

  @Task
  static Table<Row> big(Table<Row> rows) {
    return rows.filter(SalesColumns.Row.A.gt(3));
  }

  @Task
  static Map<Integer, Double> byX(Table<Row> big) {
    return big.groupBy(SalesColumns.Row.X).toMap(SalesColumns.Row.Z.sum());
  }

  @Task
  static Map<Integer, Double> byY(Table<Row> big) {
    return big.groupBy(SalesColumns.Row.Y).toMap(SalesColumns.Row.Z.sum());
  }
}
