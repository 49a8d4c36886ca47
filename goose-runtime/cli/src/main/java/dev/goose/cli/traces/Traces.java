package dev.goose.cli.traces;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.csv.CsvFile;
import dev.goose.internal.graph.format.WfFormat;
import dev.goose.internal.history.ExecutionRow;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Reads the executions in a Nextflow trace, a WfFormat run or GOOSE's own CSV. */
public final class Traces {
  private static final int START_BYTES = 1 << 12;

  private Traces() {}

  /**
   * Reads a whole file, telling its kind from its content.
   *
   * @param notes is told of anything in the file that is left out
   * @throws IllegalArgumentException naming the file, the line and the fault
   */
  public static List<ExecutionRow> read(Path file, Consumer<String> notes) throws IOException {
    Consumer<String> aboutFile = note -> notes.accept(file + ": " + note);
    CsvFile csv = new CsvFile(file, UTF_8);
    if (looksLikeJson(csv)) {
      try (InputStream json = csv.bytes()) {
        return WorkflowRun.rows(WfFormat.read(json, file.toString()), file, aboutFile);
      }
    }
    TraceTable table =
        TraceTable.find(
            csv,
            columns -> ExecutionsCsv.isHeader(columns) || NextflowTrace.isHeader(columns),
            "the columns task and seconds (GOOSE's CSV), or process or name with realtime, or with"
                + " duration and status (a Nextflow trace)");
    return ExecutionsCsv.isHeader(table.columns())
        ? ExecutionsCsv.read(table, aboutFile)
        : NextflowTrace.read(table, aboutFile);
  }

  private static boolean looksLikeJson(CsvFile file) throws IOException {
    try (InputStream bytes = file.bytes()) {
      String start = new String(bytes.readNBytes(START_BYTES), UTF_8);
      return start.replace("\uFEFF", "").stripLeading().startsWith("{");
    } catch (IOException e) {
      throw TraceTable.unreadable(file, e);
    }
  }
}
