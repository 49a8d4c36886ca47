package dev.goose.history;

import java.util.ArrayList;
import java.util.List;

/** Folds any number of a task's executions into two at most, whose counts are exact. */
final class Summaries {
  private final Tally successes = new Tally();
  private final Tally failures = new Tally();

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
