package dev.goose.execute;

import dev.goose.program.Step;
import dev.goose.report.RunListener;
import dev.goose.storage.Journal;
import dev.goose.storage.ScratchSpace;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a worker keeps for a run, over all its passes. Thread-safe. */
public final class RunContext implements AutoCloseable {
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);

  private record Effect(Step step, List<Object> keys) {}

  final ScratchSpace scratch;
  final Journal journal;
  final Resources resources = new Resources();
  final ClassLoader loader = Thread.currentThread().getContextClassLoader();

  /** Who hears about each attempt, if anyone does. */
  final @Nullable RunListener listener;

  private final Duration firstBackOff;
  private final @Nullable Set<Effect> finishedEffects;

  /**
   * Opens a run, whose scratch space this closes.
   *
   * @param severalPasses whether a later pass might ask for a side effect again
   */
  public RunContext(
      ScratchSpace scratch,
      Journal journal,
      @Nullable RunListener listener,
      Duration firstBackOff,
      boolean severalPasses) {
    this.scratch = scratch;
    this.journal = journal;
    this.listener = listener;
    this.firstBackOff = firstBackOff;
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
      resources.close();
    }
  }

  /** Returns the pause after an attempt, which doubles each time. */
  long backOffNanos(int attempt) {
    double doubled = firstBackOff.toNanos() * Math.pow(2, attempt - 1);
    return (long)
        Math.min(doubled, (double) Math.max(firstBackOff.toNanos(), LONGEST_BACK_OFF.toNanos()));
  }

  boolean hasFinished(Invocation effect) {
    return finishedEffects != null
        && finishedEffects.contains(new Effect(effect.step, effect.keys()));
  }

  void finished(Invocation effect) {
    if (finishedEffects != null) {
      finishedEffects.add(new Effect(effect.step, effect.keys()));
    }
  }
}
