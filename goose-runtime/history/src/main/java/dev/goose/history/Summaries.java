package dev.goose.history;

import dev.goose.internal.history.RunningMeans;
import java.util.ArrayList;
import java.util.List;

/** Folds any number of a task's executions into two at most, whose counts are exact. */
final class Summaries {
  private final RunningMeans successes = new RunningMeans();
  private final RunningMeans failures = new RunningMeans();

  void add(Execution execution) {
    (execution.failed() ? failures : successes).add(execution);
  }

  List<Execution> executions(String task) {
    List<Execution> summaries = new ArrayList<>();
    if (successes.count() > 0) {
      summaries.add(successes.summary(task, false));
    }
    if (failures.count() > 0) {
      summaries.add(failures.summary(task, true));
    }
    return summaries;
  }
}
