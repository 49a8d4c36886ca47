package dev.goose.cli.traces;

import dev.goose.cost.Call;
import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.internal.graph.format.Nextflow;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.history.ExecutionRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads Nextflow's trace file, with raw or human-readable units. A file is one run. */
final class NextflowTrace {
  private static final Pattern UNIT = Pattern.compile("(?i)([KMGT])B$");

  /** Any table of timings might have a name, a status and a duration, but not these. */
  private static final List<String> PARTICULAR =
      List.of(
          "realtime",
          "hash",
          "native_id",
          "%cpu",
          "%mem",
          "peak_rss",
          "peak_vmem",
          "vmem",
          "rchar",
          "wchar",
          "workdir");

  private enum Ending {
    SUCCEEDED,
    FAILED,
    UNFINISHED
  }

  private final RowIds ids = new RowIds();
  private final List<ExecutionRow> rows = new ArrayList<>();
  private final long now = System.currentTimeMillis();
  private int unfinished;

  private final boolean surelyNextflow;

  private NextflowTrace(TraceTable table) {
    surelyNextflow = isSurelyNextflow(table.columns());
  }

  static boolean isHeader(List<String> columns) {
    return (columns.contains("process") || columns.contains("name"))
        && (columns.contains("realtime") || columns.contains("duration"))
        && (isSurelyNextflow(columns) || columns.contains("status") || columns.contains("process"));
  }

  static List<ExecutionRow> read(TraceTable table, Consumer<String> notes) throws IOException {
    NextflowTrace trace = new NextflowTrace(table);
    NextflowRows.forEach(table, trace::add);
    if (!table.has("peak_rss")
        && !table.has("rss")
        && Stream.of("vmem", "peak_vmem", "%mem").anyMatch(table::has)) {
      notes.accept("memory left out because the trace has neither peak_rss nor rss");
    }
    if (trace.unfinished > 0) {
      notes.accept("rows left out because their tasks did not finish: " + trace.unfinished);
    }
    return trace.rows;
  }

  private void add(TraceRow row) {
    Ending ending = row.value("status", NextflowTrace::ending).orElse(Ending.SUCCEEDED);
    if (ending == Ending.UNFINISHED) {
      unfinished++;
      return;
    }
    TraceTable table = row.table();
    if (row.text("hash").isEmpty() && row.text("status").isEmpty()) {
      row.refuseTotal(table.has("process") ? "process" : "name", "give it a status");
    }
    if (!surelyNextflow && TraceRow.isNumber(row.text("duration"))) {
      throw new IllegalArgumentException(
          "the duration has no unit, and no column shows that this is a Nextflow trace; name the column realtime if it is in milliseconds");
    }
    double millis =
        row.amount(
            table.has("realtime") ? "realtime" : "duration",
            text -> Quantities.parseDuration(text).toNanos() / 1e6);
    double percent = row.amount("%cpu", text -> TraceRow.number(text.replaceFirst("\\s*%$", "")));
    // Only some builds of Nextflow trace the inputs' size. The bytes read are the next best thing.
    double input = bytes(row, table.has("input_size") ? "input_size" : "rchar");
    Execution execution =
        Execution.builder(Call.of(process(row), input))
            .seconds(millis / 1000)
            .cpuSeconds(millis * percent / 100_000)
            .amount(
                Measure.PEAK_MEMORY_BYTES, bytes(row, table.has("peak_rss") ? "peak_rss" : "rss"))
            .outputBytes(bytes(row, "wchar"))
            .failed(ending == Ending.FAILED)
            .build();

    Optional<Long> ranAt = row.time("submit").or(() -> row.time("start"));
    // A resumed run repeats all of this for each cached task, which thus counts once.
    String id = ids.next(execution, row.text("hash"), ranAt.map(String::valueOf).orElse(""));
    String run = rows.isEmpty() ? id : rows.get(0).id();
    rows.add(new ExecutionRow(id, run, ranAt.orElse(now), execution));
  }

  private static boolean isSurelyNextflow(List<String> columns) {
    return PARTICULAR.stream().anyMatch(columns::contains);
  }

  private static String process(TraceRow row) {
    return row.table().has("process")
        ? row.required("process")
        : Nextflow.processOf(row.required("name"));
  }

  /** Nextflow's KB, MB and GB are powers of 1,024. */
  private static double bytes(TraceRow row, String column) {
    return row.amount(
        column,
        text -> {
          try {
            return Quantities.parseBytes(UNIT.matcher(text).replaceFirst("$1iB"));
          } catch (IllegalArgumentException e) {
            throw TraceRow.refusal(text, "a size such as 2048 or 1.5 GB");
          }
        });
  }

  private static Ending ending(String status) {
    return switch (status.toUpperCase(Locale.ROOT)) {
      case "COMPLETED", "CACHED" -> Ending.SUCCEEDED;
      case "FAILED" -> Ending.FAILED;
      case "ABORTED", "NEW", "SUBMITTED", "RUNNING" -> Ending.UNFINISHED;
      default ->
          throw TraceRow.refusal(status, "a status such as COMPLETED, CACHED, FAILED or ABORTED");
    };
  }
}
