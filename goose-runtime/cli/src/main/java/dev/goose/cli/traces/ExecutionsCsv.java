package dev.goose.cli.traces;

import dev.goose.cost.Call;
import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Parameters;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** GOOSE's own CSV of executions, which holds all that a raw row does. */
public final class ExecutionsCsv {
  private static final long VERSION = 1;

  private static final List<String> COLUMNS =
      Stream.concat(
              Stream.of(
                  "version",
                  "id",
                  "run",
                  "ran_at",
                  "task",
                  "calls",
                  "failed",
                  "input_bytes",
                  "key_hash",
                  "parameters"),
              Arrays.stream(Measure.values()).map(Measure::label))
          .toList();

  private ExecutionsCsv() {}

  /** Writes the header, and returns what writes each row. */
  public static Consumer<ExecutionRow> writer(Writer out) {
    CsvOutput csv = new CsvOutput(out);
    COLUMNS.forEach(csv::text);
    csv.endRow();
    return row -> {
      Execution execution = row.execution();
      Call call = execution.call();
      csv.number(VERSION).text(row.id()).text(row.run() == null ? "" : row.run());
      csv.text(Instant.ofEpochMilli(row.ranAt()).toString()).text(call.task());
      csv.number(execution.count()).text(Boolean.toString(execution.failed()));
      csv.number(call.inputBytes()).text(EstimateQueries.formatKey(call.keyHash()));
      csv.text(Parameters.format(call.parameters()));
      for (Measure measure : Measure.values()) {
        csv.number(execution.amount(measure));
      }
      csv.endRow();
    };
  }

  static boolean isHeader(List<String> columns) {
    return columns.contains("task") && columns.contains(Measure.SECONDS.label());
  }

  static List<ExecutionRow> read(TraceTable table, Consumer<String> notes) throws IOException {
    RowIds ids = new RowIds();
    Map<String, Execution> byId = new HashMap<>();
    long now = System.currentTimeMillis();
    List<ExecutionRow> rows = new ArrayList<>();
    table.forEach(
        row -> {
          if (row.value("version", ExecutionsCsv::whole).orElse(VERSION) != VERSION) {
            throw TraceRow.refusal(row.text("version"), "version " + VERSION + "; upgrade GOOSE");
          }
          Execution execution = execution(row);
          String run = row.text("run");
          Optional<Long> ranAt = row.time("ran_at");

          String id = row.text("id");
          if (id.isEmpty()) {
            row.refuseTotal("task", "give it an id");
            id = ids.next(execution, run, ranAt.map(String::valueOf).orElse(""));
          } else if (!byId.computeIfAbsent(id, unused -> execution).equals(execution)) {
            throw new IllegalArgumentException(
                "an earlier row with other figures has the id '"
                    + id
                    + "'; give each its own, or none");
          }
          rows.add(new ExecutionRow(id, run.isEmpty() ? null : run, ranAt.orElse(now), execution));
        });
    List<String> unknown = table.columnsOtherThan(COLUMNS);
    if (!unknown.isEmpty()) {
      notes.accept("columns left out because they are unknown: " + String.join(", ", unknown));
    }
    return rows;
  }

  private static Execution execution(TraceRow row) {
    Execution.Builder execution =
        Execution.builder(EstimateQueries.call(row))
            .count(
                row.value("calls", text -> whole(row.table().decimalMarks().withPoint(text)))
                    .orElse(1L))
            .failed(row.value("failed", ExecutionsCsv::truth).orElse(false));
    for (Measure measure : Measure.values()) {
      execution.amount(measure, row.amount(measure.label()));
    }
    return execution.build();
  }

  private static long whole(String text) {
    double number = TraceRow.number(text);
    if (number != Math.rint(number)) {
      throw TraceRow.refusal(text, "a whole number");
    }
    return (long) number;
  }

  private static boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "1" -> true;
      case "false", "no", "0" -> false;
      default -> throw TraceRow.refusal(text, "true or false");
    };
  }
}
