package dev.goose.internal.history.store;

import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.internal.history.ExecutionRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The raw tables of CPU and memory measurements. A row is either a figure for a whole execution,
 * under its measure's name, or a sample of one moment. Samples supply the figures that are missing.
 */
enum MeasurementTable {
  CPU("goose_cpu_measurements") {
    @Override
    List<Measure> measures() {
      return List.of(Measure.CPU_SECONDS, Measure.PEAK_CORES);
    }

    @Override
    void addSamples(Execution.Builder execution, double mean, double highest) {
      setIfUnknown(execution, Measure.CPU_SECONDS, mean * execution.build().seconds());
      setIfUnknown(execution, Measure.PEAK_CORES, highest);
    }
  },

  MEMORY("goose_memory_measurements") {
    @Override
    List<Measure> measures() {
      return List.of(Measure.ALLOCATED_BYTES, Measure.PEAK_MEMORY_BYTES, Measure.MEAN_MEMORY_BYTES);
    }

    @Override
    void addSamples(Execution.Builder execution, double mean, double highest) {
      setIfUnknown(execution, Measure.MEAN_MEMORY_BYTES, mean);
      setIfUnknown(execution, Measure.PEAK_MEMORY_BYTES, highest);
    }
  };

  private final String table;

  MeasurementTable(String table) {
    this.table = table;
  }

  abstract List<Measure> measures();

  abstract void addSamples(Execution.Builder execution, double mean, double highest);

  private static void setIfUnknown(Execution.Builder execution, Measure measure, double amount) {
    if (Double.isNaN(execution.build().amount(measure))) {
      execution.amount(measure, amount);
    }
  }

  String table() {
    return table;
  }

  void insert(Sql sql, List<ExecutionRow> rows) throws SQLException {
    List<@Nullable Object[]> values = new ArrayList<>();
    for (Measure measure : measures()) {
      String label = measure.label();
      for (ExecutionRow row : rows) {
        double amount = row.execution().amount(measure);
        if (!Double.isNaN(amount)) {
          values.add(new Object[] {row.id(), label, amount});
        }
      }
    }
    sql.insert(
        "INSERT INTO " + table + " (execution_id, measure, amount) VALUES (?)", values, row -> {});
  }

  /** Completes executions, given by id, with their measurements. */
  void read(Sql sql, Map<String, Execution.Builder> executions) throws SQLException {
    sql.queryAmong(
        "SELECT execution_id, measure, avg(amount), max(amount) FROM "
            + table
            + " WHERE execution_id IN (?) GROUP BY execution_id, measure",
        executions.keySet(),
        row -> {
          Execution.Builder execution = Objects.requireNonNull(executions.get(row.getString(1)));
          String label = row.getString(2);
          if (label.equals("sample")) {
            addSamples(execution, row.getDouble(3), row.getDouble(4));
          } else {
            execution.amount(Measure.valueOf(label.toUpperCase(Locale.ROOT)), row.getDouble(4));
          }
        });
  }
}
