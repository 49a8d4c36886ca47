package dev.goose.cli.traces;

import dev.goose.graph.format.WfFormat;
import dev.goose.history.RawRow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Reads the executions in a Nextflow trace, a WfFormat run or GOOSE's own CSV. */
public final class Traces {
  private Traces() {}

  /**
   * Reads a whole file, telling its kind from its content.
   *
   * @param notes is told of anything in the file that is left out
   * @throws IllegalArgumentException naming the file, the line and the fault
   */
  public static List<RawRow> read(Path file, Consumer<String> notes) throws IOException {
    Consumer<String> aboutFile = note -> notes.accept(file + ": " + note);
    try (Table.Source source = new Table.Source(file)) {
      if (source.looksLikeJson()) {
        return WorkflowRun.rows(WfFormat.read(source.whole(), file.toString()), file, aboutFile);
      }
      Table table =
          Table.find(
              source,
              columns -> ExecutionsCsv.isHeader(columns) || NextflowTrace.isHeader(columns),
              "the columns task and seconds (GOOSE's CSV), or process or name with realtime or"
                  + " duration (a Nextflow trace)");
      return ExecutionsCsv.isHeader(table.columns())
          ? ExecutionsCsv.read(table, aboutFile)
          : NextflowTrace.read(table, aboutFile);
    }
  }
}
