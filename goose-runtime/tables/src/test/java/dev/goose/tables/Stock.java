package dev.goose.tables;

import dev.goose.annotations.Each;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Previous;
import dev.goose.annotations.Task;
import java.util.List;
import java.util.Optional;

/** Views of a table that may be skipped, and of one for the key before. */
@Pipeline
interface Stock {
  record Inputs(List<Integer> days) {}

  record Row(int day, double price, String note) {}

  record Day(int day) {}

  record Price(double price) {}

  @Task
  static Table<Price> opening() {
    return Table.of(Price.class, List.of(new Price(0.5)));
  }

  @Task
  static Table<Row> rows(@Each("days") int day) {
    return Table.of(Row.class, List.of(new Row(day, 10 * day, "")))
        .filter(StockColumns.Row.DAY.gt(0));
  }

  @Task
  static boolean odd(@Each("days") int day) {
    return day % 2 == 1;
  }

  @Task(when = "odd")
  static Table<Row> kept(@Each Table<Row> rows) {
    return rows;
  }

  @Task
  static List<Day> keptDays(@Each Optional<Table<Day>> kept) {
    return kept.map(Table::rows).orElse(List.of());
  }

  @Task
  static String change(
      @Each Table<Day> rows, @Previous(value = "rows", first = "opening") Table<Price> before) {
    return rows.rows().get(0).day() + " after " + before.rows().get(0).price();
  }
}
