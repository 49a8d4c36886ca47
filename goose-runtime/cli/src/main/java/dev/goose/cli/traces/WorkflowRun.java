package dev.goose.cli.traces;

import dev.goose.cost.Call;
import dev.goose.graph.Cost.Dimension;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.internal.graph.format.WfFormat;
import dev.goose.internal.history.ExecutionRow;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Takes the executions from a workflow that was read from WfFormat. A file is one run. */
final class WorkflowRun {
  private WorkflowRun() {}

  static List<ExecutionRow> rows(Graph workflow, Path file, Consumer<String> notes) {
    String name = workflow.attributes().getOrDefault(WfFormat.NAME, "");
    String executedAt = workflow.attributes().getOrDefault(WfFormat.EXECUTED_AT, "");
    long ranAt = millis(executedAt, notes);
    RowIds ids = new RowIds();
    List<ExecutionRow> rows = new ArrayList<>();
    for (Node node : workflow.nodes()) {
      if (node.cost().get(Dimension.TIME).isPresent()) {
        Execution execution = execution(node);
        String id = ids.next(execution, name, executedAt, node.id());
        try {
          rows.add(new ExecutionRow(id, rows.isEmpty() ? id : rows.get(0).id(), ranAt, execution));
        } catch (IllegalArgumentException e) {
          throw new IllegalArgumentException(file + ": " + node.id() + ": " + e.getMessage(), e);
        }
      }
    }
    int untimed = workflow.nodes().size() - rows.size();
    if (untimed > 0) {
      notes.accept("tasks left out because they have no run time: " + untimed);
    }
    return rows;
  }

  private static Execution execution(Node node) {
    return Execution.builder(Call.of(node.task(), amount(node, Dimension.BYTES_MOVED)))
        .seconds(amount(node, Dimension.TIME))
        .cpuSeconds(amount(node, Dimension.CPU))
        .amount(Measure.PEAK_MEMORY_BYTES, amount(node, Dimension.MEMORY))
        .outputBytes(amount(node, Dimension.BYTES_STORED))
        .build();
  }

  private static double amount(Node node, Dimension dimension) {
    return node.cost().get(dimension).orElse(Double.NaN);
  }

  private static long millis(String executedAt, Consumer<String> notes) {
    try {
      return Instant.parse(executedAt).toEpochMilli();
    } catch (DateTimeParseException e) {
      notes.accept("executedAt, '" + executedAt + "', is no time, so the run counts as the latest");
      return System.currentTimeMillis();
    }
  }
}
