package dev.goose.internal.execute;

import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.WorkerCache;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Step;
import dev.goose.internal.storage.DiskSpace;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.storage.WorkLog;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a worker keeps for a run, over all its passes. Thread-safe. */
public final class RunContext implements AutoCloseable {
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);

  /** Something that lasts as long as a run. */
  public interface Attachment {
    void close();
  }

  private record Effect(Step step, List<Object> keys) {}

  final ScratchSpace scratch;
  final WorkLog journal;
  final Resources resources = new Resources();
  final RunningCalls runningCalls = new RunningCalls();
  final Duration firstBackOff;
  final Path cacheFolder;

  private final ClassLoader loader;
  private final Map<Class<?>, Attachment> attachments = new ConcurrentHashMap<>();
  private final @Nullable Set<Effect> finishedEffects;
  private @Nullable WorkerCache workerCache;

  /**
   * Opens a run, whose scratch space this closes.
   *
   * @param cacheFolder what gives up disk for scratch files, whether or not this run caches
   * @param severalPasses whether a later pass might ask for a side effect again
   */
  public RunContext(
      ScratchSpace scratch,
      WorkLog journal,
      ClassLoader loader,
      Duration firstBackOff,
      Path cacheFolder,
      boolean severalPasses) {
    this.scratch = scratch;
    this.journal = journal;
    this.loader = loader;
    this.firstBackOff = firstBackOff;
    this.cacheFolder = cacheFolder;
    finishedEffects = severalPasses ? ConcurrentHashMap.newKeySet() : null;
  }

  /**
   * Closes the resources, then deletes the files.
   *
   * @throws IllegalStateException if a resource could not be closed
   */
  @Override
  public void close() {
    try (scratch) {
      attachments.values().forEach(Attachment::close);
      closeWorkerCache();
      resources.close();
    }
  }

  synchronized WorkerCache workerCache(CacheAction.Place place) {
    if (workerCache == null) {
      workerCache = new WorkerCache(place, loader, scratch);
    }
    return workerCache;
  }

  private synchronized void closeWorkerCache() {
    if (workerCache != null) {
      workerCache.close();
    }
  }

  /**
   * Evicts cached results if the disk that scratch files go on is nearly full, and returns whether
   * it did.
   *
   * @param beyondReserve how much more than the usual reserve is then needed
   */
  boolean makeRoom(long beyondReserve) {
    long shortfall = DiskSpace.shortfall(cacheFolder);
    return shortfall > 0
        && DiskSpace.isShared(cacheFolder, scratch.options().scratch())
        && new CacheStore(cacheFolder).makeRoom(shortfall + beyondReserve);
  }

  /** Returns the pause after an attempt, which doubles each time. */
  long backOffNanos(int attempt) {
    double doubled = firstBackOff.toNanos() * Math.pow(2, attempt - 1);
    return (long)
        Math.min(doubled, (double) Math.max(firstBackOff.toNanos(), LONGEST_BACK_OFF.toNanos()));
  }

  /** Returns whether the run ends with its first pass. */
  public boolean hasOnePass() {
    return finishedEffects == null;
  }

  /** Returns whether a side effect has been done in an earlier pass. */
  public boolean hasFinished(Step step, List<Object> keys) {
    return finishedEffects != null && finishedEffects.contains(new Effect(step, keys));
  }

  /** Notes that a side effect has been done. */
  public void finished(Step step, List<Object> keys) {
    if (finishedEffects != null) {
      finishedEffects.add(new Effect(step, keys));
    }
  }

  public ScratchSpace scratch() {
    return scratch;
  }

  public WorkLog journal() {
    return journal;
  }

  /** Returns the loader of the user's code. */
  public ClassLoader loader() {
    return loader;
  }

  /** Returns what an executor keeps for this run, which closes with it. */
  public <T extends Attachment> T attachment(Class<T> type, Supplier<T> make) {
    return type.cast(attachments.computeIfAbsent(type, unused -> make.get()));
  }
}
