package dev.goose.cli.traces;

import dev.goose.cost.Call;
import dev.goose.history.Measure;
import dev.goose.internal.csv.CsvFile;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.history.Parameters;
import dev.goose.internal.history.TaskModel;
import dev.goose.internal.history.TaskModels;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The calls that {@code stats estimate} is asked about, and its answers. */
public final class EstimateQueries {
  private static final List<String> ANSWERS =
      List.of(
          "task",
          "input_bytes",
          "runtime_ms",
          "cpu_ms",
          "gpu_ms",
          "peak_memory_bytes",
          "allocated_bytes",
          "memory_bound_bytes",
          "output_bytes");

  private EstimateQueries() {}

  /**
   * Reads the columns {@code task} and {@code input_bytes}, and {@code key_hash} and {@code
   * parameters} if they are there.
   *
   * @throws IllegalArgumentException naming the file, the line and the fault
   */
  public static List<Call> read(Path file) throws IOException {
    List<Call> calls = new ArrayList<>();
    TraceTable.find(
            new CsvFile(file, StandardCharsets.UTF_8),
            columns -> columns.contains("task") && columns.contains("input_bytes"),
            "the columns task and input_bytes")
        .forEach(row -> calls.add(call(row)));
    return calls;
  }

  /** Writes a row for each call, in order. */
  public static void answer(List<Call> calls, TaskModels models, Writer out) {
    CsvOutput csv = new CsvOutput(out);
    ANSWERS.forEach(csv::text);
    csv.endRow();
    for (Call call : calls) {
      TaskModel model = models.of(call.task());
      csv.text(call.task())
          .number(call.inputBytes())
          .number(millis(model.expected(Measure.SECONDS, call)))
          .number(millis(model.expected(Measure.CPU_SECONDS, call)))
          .number(millis(model.expected(Measure.GPU_SECONDS, call)))
          .number(Math.rint(model.expected(Measure.PEAK_MEMORY_BYTES, call)))
          .number(Math.rint(model.expected(Measure.ALLOCATED_BYTES, call)))
          .number(Math.ceil(model.memoryBound(call)))
          .number(Math.rint(model.expected(Measure.OUTPUT_BYTES, call)))
          .endRow();
    }
  }

  /** To the nanosecond. */
  private static double millis(double seconds) {
    return Math.rint(seconds * 1e9) / 1e6;
  }

  static Call call(TraceRow row) {
    return new Call(
        row.required("task"),
        row.amount("input_bytes", Quantities::parseBytes),
        row.value("key_hash", EstimateQueries::parseKey).orElse(OptionalLong.empty()),
        row.value("parameters", Parameters::parse).orElse(Map.of()));
  }

  /** In hexadecimal, since a spreadsheet would round a number of 19 digits. */
  static String formatKey(OptionalLong key) {
    return key.isPresent() ? "0x" + Long.toHexString(key.getAsLong()) : "";
  }

  private static OptionalLong parseKey(String text) {
    try {
      return OptionalLong.of(
          text.regionMatches(true, 0, "0x", 0, 2)
              ? Long.parseUnsignedLong(text.substring(2), 16)
              : Long.parseLong(text));
    } catch (NumberFormatException e) {
      throw TraceRow.refusal(text, "a 64-bit hash such as 42 or 0x2a");
    }
  }
}
