package dev.goose.internal.execute;

import dev.goose.cost.CostAnnotator;
import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.WorkerCache;
import dev.goose.internal.code.Determinism;
import dev.goose.internal.code.TaskCode;
import dev.goose.internal.events.RunClock;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.memory.Headroom;
import dev.goose.internal.memory.TaskMemory;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.schedule.AbandonedAttempts;
import dev.goose.internal.storage.DiskSpace;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.storage.WorkLog;
import dev.goose.internal.store.ValueStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one JVM keeps for a run, over all its passes. Thread-safe. */
public final class RunContext implements AutoCloseable {
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);

  /**
   * The run's settings that its tasks' runners need, wherever they are.
   *
   * @param backOff the pause before a first retry
   * @param cacheFolder what gives up disk for scratch files, whether or not this run caches
   * @param listening whether anyone wants an event for each attempt
   * @param keepGoing whether a failure ends the run only once all else has finished
   */
  public record Options(Duration backOff, Path cacheFolder, boolean listening, boolean keepGoing) {}

  final Resources resources = new Resources();
  final RunningCalls runningCalls = new RunningCalls();
  final WorkLog workLog;

  /** What loading a large result from the cache takes. */
  final TaskMemory loadsMemory = new TaskMemory(Double.NaN);

  private final Options options;
  private final ValueStore values;
  private final RunClock clock;
  private final Consumer<RunEvent> events;
  private final ClassLoader loader;
  private final FinishedEffects effects;
  private final AbandonedAttempts abandoned = new AbandonedAttempts(Duration.ofMinutes(1));
  private final Map<TaskId, TaskMemory> memory = new ConcurrentHashMap<>();
  private final Map<TaskCode, Boolean> deterministic = new ConcurrentHashMap<>();
  private @Nullable WorkerCache workerCache;

  /**
   * Opens a run, whose store this closes.
   *
   * @param history where lazy values look up their own costs, if this JVM has any
   */
  public RunContext(
      Options options,
      ValueStore values,
      RunClock clock,
      Consumer<RunEvent> events,
      ClassLoader loader,
      FinishedEffects effects,
      @Nullable CostAnnotator history) {
    this.options = options;
    this.values = values;
    this.clock = clock;
    this.events = events;
    this.loader = loader;
    this.effects = effects;
    workLog = new RunWorkLog(this, history);
    values.whenDiskIsFull(this::freeDisk);
    Headroom.renew();
  }

  public Options options() {
    return options;
  }

  public ValueStore values() {
    return values;
  }

  public ScratchSpace scratch() {
    return values.scratch();
  }

  public RunClock clock() {
    return clock;
  }

  /** Returns where to publish what happens. */
  public Consumer<RunEvent> events() {
    return events;
  }

  /** Returns the loader of the user's code. */
  public ClassLoader loader() {
    return loader;
  }

  public FinishedEffects effects() {
    return effects;
  }

  public AbandonedAttempts abandoned() {
    return abandoned;
  }

  /**
   * Closes the resources, then frees the values.
   *
   * @throws IllegalStateException if a resource could not be closed
   */
  @Override
  public void close() {
    try (values) {
      closeWorkerCache();
      resources.close();
    }
  }

  /** Returns what to expect of a task's calls, starting from what history says, or NaN. */
  TaskMemory memoryOf(TaskId task, double rememberedBytes) {
    return memory.computeIfAbsent(task, unused -> new TaskMemory(rememberedBytes));
  }

  boolean isDeterministic(TaskCode code) {
    return deterministic.computeIfAbsent(code, Determinism::isProven);
  }

  synchronized WorkerCache workerCache(CacheAction.Place place) {
    if (workerCache == null) {
      workerCache = new WorkerCache(place, loader, scratch());
    }
    return workerCache;
  }

  /**
   * Evicts cached results if the disk that scratch files go on is nearly full, and returns whether
   * it did.
   *
   * @param beyondReserve how much more than the usual reserve is then needed
   */
  boolean freeDisk(long beyondReserve) {
    Path cache = options.cacheFolder();
    long shortfall = DiskSpace.shortfall(cache);
    return shortfall > 0
        && DiskSpace.isShared(cache, scratch().options().scratch())
        && new CacheStore(cache).makeRoom(shortfall + beyondReserve);
  }

  /** Returns the pause after an attempt, which doubles each time. */
  long backOffNanos(int attempt) {
    long first = options.backOff().toNanos();
    double doubled = first * Math.pow(2, attempt - 1);
    return (long) Math.min(doubled, (double) Math.max(first, LONGEST_BACK_OFF.toNanos()));
  }

  private synchronized void closeWorkerCache() {
    if (workerCache != null) {
      workerCache.close();
    }
  }
}
