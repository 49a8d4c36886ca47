package dev.goose.cli;

import dev.goose.cli.traces.CsvOutput;
import dev.goose.history.Statistic;
import dev.goose.history.TaskStatistics;
import dev.goose.internal.graph.format.Quantities;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.function.Function;

/** The ways in which {@code stats show} prints. */
enum StatisticsFormat {
  /** The main figures, aligned, less any that no task has. */
  TEXT {
    @Override
    void print(List<TaskStatistics> tasks, PrintWriter out) {
      DoubleFunction<String> cores = amount -> String.format(Locale.ROOT, "%.2f", amount);
      List<Column> columns =
          List.of(
              new Column("task", task -> task.task().replaceAll("\\p{Cntrl}", " ")),
              new Column("calls", task -> Long.toString(task.calls())),
              new Column("failed", task -> Long.toString(task.failures())),
              Column.of("mean", Statistic.MEAN_SECONDS, Quantities::formatSeconds),
              Column.of("p50", Statistic.P50_SECONDS, Quantities::formatSeconds),
              Column.of("p95", Statistic.P95_SECONDS, Quantities::formatSeconds),
              Column.of("cores", Statistic.MEAN_CORES, cores),
              Column.of("peak memory", Statistic.PEAK_MEMORY_BYTES, Quantities::formatBytes),
              Column.of("allocated", Statistic.MEAN_ALLOCATED_BYTES, Quantities::formatBytes),
              Column.of("in", Statistic.MEAN_INPUT_BYTES, Quantities::formatBytes),
              Column.of("out", Statistic.MEAN_OUTPUT_BYTES, Quantities::formatBytes),
              Column.of("GPU", Statistic.MEAN_GPU_SECONDS, Quantities::formatSeconds));
      List<StringBuilder> lines = new ArrayList<>();
      for (int line = 0; line <= tasks.size(); line++) {
        lines.add(new StringBuilder());
      }
      columns.forEach(column -> column.appendTo(lines, tasks));
      lines.forEach(out::println);
    }
  },

  CSV {
    @Override
    void print(List<TaskStatistics> tasks, PrintWriter out) {
      CsvOutput csv = new CsvOutput(out).text("task").text("calls").text("failures");
      for (Statistic statistic : Statistic.values()) {
        csv.text(statistic.label());
      }
      csv.endRow();
      for (TaskStatistics task : tasks) {
        csv.text(task.task()).number(task.calls()).number(task.failures());
        for (Statistic statistic : Statistic.values()) {
          csv.number(task.figures().getOrDefault(statistic, Double.NaN));
        }
        csv.endRow();
      }
    }
  };

  abstract void print(List<TaskStatistics> tasks, PrintWriter out);

  private record Column(String heading, Function<TaskStatistics, String> cell) {
    private static final String UNKNOWN = "-";

    static Column of(String heading, Statistic statistic, DoubleFunction<String> format) {
      return new Column(
          heading,
          task -> {
            Double figure = task.figures().get(statistic);
            return figure == null ? UNKNOWN : format.apply(figure);
          });
    }

    void appendTo(List<StringBuilder> lines, List<TaskStatistics> tasks) {
      List<String> cells = new ArrayList<>(tasks.stream().map(cell).toList());
      boolean first = lines.get(0).isEmpty();
      if (first || !cells.stream().allMatch(UNKNOWN::equals)) {
        cells.add(0, heading);
        int width = cells.stream().mapToInt(String::length).max().orElseThrow();
        String format = first ? "%-" + width + "s" : "  %" + width + "s";
        for (int line = 0; line < cells.size(); line++) {
          lines.get(line).append(format.formatted(cells.get(line)));
        }
      }
    }
  }
}
