package dev.goose.tables;

import static dev.goose.tables.DeskColumns.Trade.BOOK;
import static dev.goose.tables.DeskColumns.Trade.FEE;
import static dev.goose.tables.DeskColumns.Trade.LOT_SIZE;
import static dev.goose.tables.DeskColumns.Trade.PRICE;

import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Task;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Readers of one table, none of which declares a view. */
@Pipeline
interface Desk {
  Condition<Trade> LARGE = LOT_SIZE.gt(1);

  record Inputs(Path file) {}

  record Trade(int book, int lotSize, double price, double fee, String note) {}

  record Total(int book, double paid) {}

  @Task
  static Table<Trade> trades(Path file) {
    return file.toString().endsWith(".csv")
        ? Table.csv(file, Trade.class)
        : Table.parquet(file, Trade.class);
  }

  @Task
  static Map<Integer, Double> byBook(Table<Trade> trades) {
    return trades.groupBy(BOOK).toMap(PRICE.sum());
  }

  @Task
  static long count(Table<Trade> trades) {
    return trades.count();
  }

  @Task
  static List<Total> totals(Table<Trade> trades) {
    return trades.groupBy(BOOK).aggregate(Total.class, fees().as(DeskColumns.Total.PAID)).rows();
  }

  @Task
  static Table<Trade> large(Table<Trade> trades) {
    return trades.filter(LARGE);
  }

  @Task
  static List<Double> largeFees(Table<Trade> large) {
    return List.of(large).stream().map(table -> table.get(FEE.max())).toList();
  }

  @Task
  static List<Total> inSql(Table<Trade> trades) {
    String query =
        "select book, count(*) * max(price) as paid from t where lotSize is not null group by book";
    return Table.sql(Total.class, query, Map.of("t", trades)).rows();
  }

  @Task
  static List<Trade> everything(Table<Trade> trades) {
    return trades.rows();
  }

  /** Reads a column that no constant names, three times. */
  @Task(after = "count")
  static long notes(Table<Trade> trades) {
    var note = new Column.OfText<>(Trade.class, "note");
    return trades.list(note).size() + trades.get(note.countDistinct()) + trades.list(note).size();
  }

  @Task
  static Table<Trade> smoothed(Table<Trade> trades) {
    return trades.derive(Trade.class, PRICE.median().rolling(50, 1).as(PRICE));
  }

  @Task
  static double highest(Table<Trade> smoothed) {
    return smoothed.get(PRICE.max());
  }

  private static Aggregate<Trade, Double> fees() {
    return FEE.sum();
  }
}
