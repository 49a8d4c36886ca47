package dev.goose.history;

import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Sample;
import dev.goose.internal.history.TaskModel;
import java.util.ArrayList;
import java.util.List;

/**
 * What this JVM knows of one task: the store's sample, the runs recorded since, and a model of
 * both.
 *
 * <p>Fitting a model can take longer than a whole run of tiny tasks. So once a task has settled, a
 * run that went as predicted leads to a new fit only when the task has run for long enough to make
 * the fit's cost negligible.
 */
final class TaskHistory {
  private static final int SETTLED_AFTER_RUNS = 3;

  /** A run was mispredicted if it took so many times longer or shorter than predicted. */
  private static final double MISPREDICTION = 2;

  /**
   * A settled task is fitted again once it has run for this many seconds for each entry of its
   * sample, which is some hundred times what the fit costs.
   */
  private static final double WORK_FOR_A_FIT = 2e-3;

  /** So brief a run is mostly the clock's noise, and reaches the model only through the store. */
  private static final double NEGLIGIBLE_SECONDS = 10e-6;

  private final String task;
  private final PendingRuns pending = new PendingRuns();
  private final List<TaskRun> unsampled = new ArrayList<>();
  private Sample sample = Sample.EMPTY;
  private int unsampledRows;
  private long runs;
  private double secondsSinceFit;

  private volatile TaskModel model = TaskModel.UNKNOWN;
  private volatile boolean outdated;
  private volatile boolean loaded;
  private volatile boolean usedSinceLoad;

  TaskHistory(String task) {
    this.task = task;
  }

  String task() {
    return task;
  }

  TaskModel model() {
    return model;
  }

  boolean isLoaded() {
    return loaded;
  }

  boolean wasUsedSinceLoad() {
    return usedSinceLoad;
  }

  /** Takes in a run, leaving at most {@code allowance} rows from earlier ones to be written. */
  synchronized void record(TaskRun run, int allowance) {
    pending.add(run, allowance);
    double actual = 0;
    double predicted = 0;
    long calls = 0;
    for (Execution execution : run.executions()) {
      calls += execution.count();
      if (!execution.failed() && !Double.isNaN(execution.seconds())) {
        actual += execution.count() * execution.seconds();
        predicted += execution.count() * model.expected(Measure.SECONDS, execution.call());
      }
    }
    boolean settled = ++runs > SETTLED_AFTER_RUNS && calls == model.typicalWidth().orElse(0);
    if (settled && actual > 0 && Math.max(actual, predicted) < NEGLIGIBLE_SECONDS) {
      return;
    }

    unsampled.add(run);
    unsampledRows += run.executions().size();
    if (unsampledRows > 2 * Sample.MOST_ENTRIES || unsampled.size() > Sample.MOST_RUNS_OF_A_CALL) {
      absorbRuns();
    }
    secondsSinceFit += actual;
    boolean asPredicted =
        actual > 0 && actual <= MISPREDICTION * predicted && predicted <= MISPREDICTION * actual;
    if (!settled || !asPredicted || secondsSinceFit >= WORK_FOR_A_FIT * sample.entries().size()) {
      outdated = true;
    }
  }

  /** Brings the model up to date with what has been recorded. */
  void refresh() {
    if (!usedSinceLoad) {
      usedSinceLoad = true;
    }
    if (outdated) {
      fit();
    }
  }

  /** Replaces the sample with the store's, which must hold every row that is no longer pending. */
  synchronized void load(Sample stored) {
    List<ExecutionRow> unwritten = new ArrayList<>();
    pending.addRowsTo(task, unwritten);
    sample = stored.with(unwritten);
    unsampled.clear();
    fit();
    loaded = true;
    usedSinceLoad = false;
  }

  /** Hands over the rows that are yet to be written. */
  synchronized void drainTo(List<ExecutionRow> rows) {
    pending.addRowsTo(task, rows);
    pending.clear();
  }

  private synchronized void fit() {
    absorbRuns();
    model = sample.fit();
    secondsSinceFit = 0;
    outdated = false;
  }

  private void absorbRuns() {
    if (!unsampled.isEmpty()) {
      List<ExecutionRow> rows = new ArrayList<>();
      for (TaskRun run : unsampled) {
        run.addRowsTo(rows);
      }
      sample = sample.with(rows);
      unsampled.clear();
    }
    unsampledRows = 0;
  }
}
