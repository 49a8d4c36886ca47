package dev.goose.history;

import dev.goose.cost.CostAnnotator;
import dev.goose.cost.Estimator;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.TaskModel;
import dev.goose.internal.history.TaskModels;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What tasks have cost before, for a program that must never fail or stall on its account. A store
 * that is down, locked, read-only or corrupt costs one warning through {@link System.Logger}, and
 * estimates then come from this program's own runs. Thread-safe.
 *
 * <pre>{@code
 * try (History history = History.openDefault()) {
 *   Call call = Call.of("Prices.parse", fileSize);
 *   Cost expected = history.lookUp(List.of(call.task())).estimate(call);
 *   ...
 *   history.record(List.of(Execution.builder(call).seconds(elapsed).build()));
 * }
 * }</pre>
 */
public final class History implements CostAnnotator, AutoCloseable {
  private static final int MOST_TASKS = 200_000;

  // Rows from earlier runs that may wait to be written before they are summarised.
  private static final int MOST_WAITING = 20_000;
  private static final int MOST_WAITING_FOR_A_TASK = 1000;

  private final Map<String, TaskHistory> tasks = new ConcurrentHashMap<>();
  private final TaskModels models = new TaskModels(this::model);
  private final String origin = Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), 36);
  private final AtomicLong runs = new AtomicLong();
  private final StoreSync sync;

  History(String name, Supplier<Store> opener, boolean empty, StoreSync.Timeouts timeouts) {
    sync = new StoreSync(name, opener, tasks.values(), empty, timeouts);
    sync.start();
  }

  /**
   * Returns at once the history that is kept at a JDBC URL or by a TESS, and opens it in the
   * background.
   */
  public static History open(String url) {
    return open(StoreUrl.of(url));
  }

  /** As {@link #open}, for the store that {@code GOOSE_STORE} names or else {@code .goose/}. */
  public static History openDefault() {
    return open(StoreUrl.byDefault());
  }

  private static History open(StoreUrl url) {
    return new History(
        url.toString(), () -> Store.open(url), isMissing(url), StoreSync.Timeouts.DEFAULT);
  }

  private static boolean isMissing(StoreUrl url) {
    try {
      Optional<Path> file = url.file();
      return file.isPresent() && !Files.exists(file.get());
    } catch (InvalidPathException reportedOnOpening) {
      return true;
    }
  }

  /**
   * {@inheritDoc}
   *
   * <p>This never throws. The first look-up of a task waits up to two seconds for the store; later
   * ones are answered from memory, and take in what has been recorded since.
   */
  @Override
  public Estimator lookUp(Collection<String> names) {
    boolean loaded = true;
    for (String name : names) {
      TaskHistory task = task(name);
      if (task != null) {
        task.refresh();
        loaded &= task.isLoaded();
      }
    }
    if (!loaded) {
      sync.awaitLoad();
    }
    return models;
  }

  /**
   * Records the executions of one run, to be written in the background. This never throws or waits
   * for the store. Executions past a few hundred for a task are summarised, and stay in its count.
   */
  public void record(List<Execution> run) {
    String id = origin + '-' + runs.incrementAndGet();
    long now = System.currentTimeMillis();
    Map<String, TaskRun> byTask = new HashMap<>();
    for (Execution execution : run) {
      TaskRun taskRun = byTask.get(execution.call().task());
      if (taskRun == null) {
        taskRun = new TaskRun(id, now, byTask.size(), new ArrayList<>(1));
        byTask.put(execution.call().task(), taskRun);
      }
      taskRun.executions().add(execution);
    }
    int taskCount = Math.max(1, Math.max(tasks.size(), byTask.size()));
    int allowance = Math.min(MOST_WAITING_FOR_A_TASK, MOST_WAITING / taskCount);
    for (Map.Entry<String, TaskRun> taskRun : byTask.entrySet()) {
      TaskHistory task = task(taskRun.getKey());
      if (task != null) {
        task.record(taskRun.getValue().downsampled(), allowance);
      }
    }
  }

  /** Writes what is left, waiting ten seconds at most. It may be called again, or from a hook. */
  @Override
  public void close() {
    sync.close();
  }

  private @Nullable TaskHistory task(String name) {
    TaskHistory known = tasks.get(name);
    if (known != null) {
      return known;
    }
    if (!ExecutionRow.isStorable(name) || tasks.size() >= MOST_TASKS) {
      sync.warn(
          "history follows up to %d tasks with names of 1 to %d characters, so it leaves out '%.60s'"
              .formatted(MOST_TASKS, ExecutionRow.LONGEST_NAME, name));
      return null;
    }
    tasks.putIfAbsent(name, new TaskHistory(name));
    return tasks.get(name);
  }

  private @Nullable TaskModel model(String name) {
    TaskHistory task = tasks.get(name);
    return task == null ? null : task.model();
  }
}
