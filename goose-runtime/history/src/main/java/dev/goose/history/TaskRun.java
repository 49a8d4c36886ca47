package dev.goose.history;

import dev.goose.internal.history.ExecutionRow;
import java.util.ArrayList;
import java.util.List;

/**
 * What one run recorded of one task.
 *
 * @param run the run's id
 * @param task tells the task from the run's others, in the ids of rows
 */
record TaskRun(String run, long ranAt, int task, List<Execution> executions) {
  /** Fewer than a sample holds, so that a run's summaries are kept with its single calls. */
  private static final int MOST_ROWS = 500;

  /**
   * A row takes some 40 µs to store, so a run keeps more than this only in proportion to the time
   * that the task took.
   */
  private static final int FREE_ROWS = 200;

  private static final double SECONDS_FOR_A_FURTHER_ROW = 0.1;

  /** Returns this run with all but an evenly spread few of its executions summarised. */
  TaskRun downsampled() {
    double seconds = 0;
    for (Execution execution : executions) {
      seconds += Double.isNaN(execution.seconds()) ? 0 : execution.count() * execution.seconds();
    }
    int allowed = (int) Math.min(MOST_ROWS, FREE_ROWS + seconds / SECONDS_FOR_A_FURTHER_ROW);
    if (executions.size() <= allowed) {
      return this;
    }
    int stride = (executions.size() - 1) / (allowed - 2) + 1;
    List<Execution> kept = new ArrayList<>();
    Summaries rest = new Summaries();
    for (int index = 0; index < executions.size(); index++) {
      if (index % stride == 0) {
        kept.add(executions.get(index));
      } else {
        rest.add(executions.get(index));
      }
    }
    kept.addAll(rest.executions(executions.get(0).call().task()));
    return new TaskRun(run, ranAt, task, kept);
  }

  void addRowsTo(List<ExecutionRow> rows) {
    for (int index = 0; index < executions.size(); index++) {
      rows.add(new ExecutionRow(rowId(index), run, ranAt, executions.get(index)));
    }
  }

  String rowId(int index) {
    return run + '-' + task + '-' + index;
  }
}
