package dev.goose.internal.history.store;

import dev.goose.history.Statistic;
import dev.goose.history.TaskStatistics;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Sample;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads and writes the table that holds one row for each task. */
final class AggregateTable {
  /** Starts the name of what is no task, such as the size of part of a result. */
  private static final String DETAIL = "goose:";

  private static final List<Statistic> STATISTICS = List.of(Statistic.values());
  private static final List<String> FIGURES = figureColumns();
  private static final String SELECT_STATISTICS =
      "SELECT task, " + String.join(", ", FIGURES) + " FROM goose_tasks";

  private AggregateTable() {}

  private static List<String> figureColumns() {
    List<String> columns = new ArrayList<>(List.of("calls", "failures"));
    for (Statistic statistic : STATISTICS) {
      columns.add(statistic.label());
    }
    return columns;
  }

  static Map<String, TaskStatistics> statistics(Sql sql, Collection<String> tasks)
      throws SQLException {
    Map<String, TaskStatistics> found = new HashMap<>();
    sql.queryAmong(SELECT_STATISTICS + " WHERE task IN (?)", tasks, row -> read(row, found));
    return found;
  }

  static Map<String, TaskStatistics> allStatistics(Sql sql) throws SQLException {
    Map<String, TaskStatistics> found = new TreeMap<>();
    sql.query(SELECT_STATISTICS, row -> read(row, found));
    found.keySet().removeIf(task -> task.startsWith(DETAIL));
    return found;
  }

  private static void read(ResultSet row, Map<String, TaskStatistics> into) throws SQLException {
    Map<Statistic, Double> figures = new EnumMap<>(Statistic.class);
    int column = 4;
    for (Statistic statistic : STATISTICS) {
      double figure = Sql.amount(row, column++);
      if (!Double.isNaN(figure)) {
        figures.put(statistic, figure);
      }
    }
    String task = row.getString(1);
    into.put(
        task,
        new TaskStatistics(
            task, row.getLong(2), row.getLong(3), Collections.unmodifiableMap(figures)));
  }

  static Map<String, Sample> samples(Sql sql, Collection<String> tasks) throws SQLException {
    Map<String, Sample> samples = new HashMap<>();
    for (Map.Entry<String, Stored> stored : stored(sql, tasks).entrySet()) {
      samples.put(stored.getKey(), stored.getValue().sample());
    }
    return samples;
  }

  private record Stored(Totals totals, Sample sample) {}

  private static Map<String, Stored> stored(Sql sql, Collection<String> tasks) throws SQLException {
    Map<String, Stored> found = new HashMap<>();
    sql.queryAmong(
        "SELECT task, totals, sample FROM goose_tasks WHERE task IN (?)",
        tasks,
        row -> {
          String task = row.getString(1);
          try {
            Totals totals = Totals.decode(row.getBytes(2));
            found.put(task, new Stored(totals, SampleCodec.decode(task, row.getBytes(3))));
          } catch (RuntimeException e) {
            throw new SQLException("the row of goose_tasks for '" + task + "' is corrupt", e);
          }
        });
    return found;
  }

  /** Adds rows to their tasks' aggregates. The caller must hold the roll-up's lock. */
  static void add(Sql sql, Collection<ExecutionRow> rows) throws SQLException {
    Map<String, List<ExecutionRow>> byTask = new HashMap<>();
    for (ExecutionRow row : rows) {
      byTask.computeIfAbsent(row.execution().call().task(), task -> new ArrayList<>()).add(row);
    }
    Map<String, Stored> before = stored(sql, byTask.keySet());
    List<@Nullable Object[]> after = new ArrayList<>();
    for (Map.Entry<String, List<ExecutionRow>> more : byTask.entrySet()) {
      Stored stored = before.getOrDefault(more.getKey(), new Stored(new Totals(), Sample.EMPTY));
      for (ExecutionRow row : more.getValue()) {
        stored.totals().add(row.execution());
      }
      after.add(values(more.getKey(), stored.totals(), stored.sample().with(more.getValue())));
    }
    sql.insert(upsert(), after, row -> {});
  }

  private static Object[] values(String task, Totals totals, Sample sample) {
    TaskStatistics statistics = totals.statistics(task);
    List<Object> values = new ArrayList<>();
    Collections.addAll(values, task, totals.encode(), SampleCodec.encode(sample));
    Collections.addAll(values, statistics.calls(), statistics.failures());
    for (Statistic statistic : STATISTICS) {
      values.add(statistics.figures().getOrDefault(statistic, Double.NaN));
    }
    return values.toArray();
  }

  private static String upsert() {
    String columns = "totals, sample, " + String.join(", ", FIGURES);
    return "INSERT INTO goose_tasks (task, "
        + columns
        + ") VALUES (?) ON CONFLICT (task) DO UPDATE SET ("
        + columns
        + ") = (excluded."
        + columns.replace(", ", ", excluded.")
        + ")";
  }
}
