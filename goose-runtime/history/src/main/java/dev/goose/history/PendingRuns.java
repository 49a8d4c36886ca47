package dev.goose.history;

import dev.goose.internal.history.ExecutionRow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task's runs that are yet to be written. However fast they come, and however long the store is
 * away, it stays small: the latest runs are kept whole, and earlier ones are summarised.
 */
final class PendingRuns {
  private final Deque<TaskRun> runs = new ArrayDeque<>(2);
  private int rows;
  private @Nullable Summaries earlier;
  private @Nullable TaskRun lastSummarised;

  /** Adds a run, and summarises earlier ones until no more than {@code allowance} rows are left. */
  void add(TaskRun run, int allowance) {
    runs.add(run);
    rows += run.executions().size();
    while (rows > allowance && runs.size() > 1) {
      lastSummarised = runs.remove();
      rows -= lastSummarised.executions().size();
      if (earlier == null) {
        earlier = new Summaries();
      }
      for (Execution execution : lastSummarised.executions()) {
        earlier.add(execution);
      }
    }
  }

  void addRowsTo(String task, List<ExecutionRow> to) {
    if (earlier != null && lastSummarised != null) {
      int index = 0;
      for (Execution summary : earlier.executions(task)) {
        // It spans runs, so it belongs to none and says nothing of a fan-out's width.
        to.add(
            new ExecutionRow(lastSummarised.rowId(index++), null, lastSummarised.ranAt(), summary));
      }
    }
    for (TaskRun run : runs) {
      run.addRowsTo(to);
    }
  }

  void clear() {
    runs.clear();
    rows = 0;
    earlier = null;
    lastSummarised = null;
  }
}
