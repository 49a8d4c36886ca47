package dev.goose.history;

import dev.goose.cost.CostAnnotator;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Sample;
import dev.goose.internal.history.TaskModel;
import dev.goose.internal.history.TaskModels;
import dev.goose.internal.history.store.HttpStore;
import dev.goose.internal.history.store.JdbcStore;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Where history is kept. Calls may block, and throw {@link StoreException}; {@link History} shields
 * a run from both. Thread-safe.
 */
public interface Store extends CostAnnotator, AutoCloseable {

  /**
   * Opens the database or the TESS that a URL names.
   *
   * @throws StoreException if it cannot be used; a TESS is not called until it is needed
   */
  static Store open(StoreUrl url) {
    return url.isService() ? HttpStore.open(url) : JdbcStore.open(url);
  }

  /**
   * Adds rows, skips those whose ids it holds, and returns how many were new. A database takes all
   * or none, and a TESS a request's worth at a time.
   *
   * @hidden
   */
  int add(List<ExecutionRow> rows);

  /**
   * As {@link #add}, but the rows' ids are remembered after the rows have expired.
   *
   * @hidden
   */
  int importRows(List<ExecutionRow> rows);

  /** Brings look-ups up to date with every row that has been added, by any program. */
  void rollUp();

  /** Returns the statistics of those of the tasks that have any. */
  Map<String, TaskStatistics> statistics(Collection<String> tasks);

  /**
   * Returns the statistics of every task, but of no detail that GOOSE keeps for planning, sorted by
   * name.
   */
  Map<String, TaskStatistics> statistics();

  /**
   * Returns the samples of those of the tasks that have any.
   *
   * @hidden
   */
  Map<String, Sample> samples(Collection<String> tasks);

  /**
   * Fits a model to each task.
   *
   * @hidden
   */
  @Override
  default TaskModels lookUp(Collection<String> tasks) {
    Map<String, TaskModel> models =
        samples(tasks).entrySet().parallelStream()
            .collect(Collectors.toMap(Map.Entry::getKey, sample -> sample.getValue().fit()));
    return new TaskModels(models::get);
  }

  @Override
  void close();
}
