package dev.goose.internal.execute;

import dev.goose.internal.program.Step;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The side effects that a run has done, so that a later pass repeats none. Thread-safe. */
public final class FinishedEffects {
  private record Effect(Step step, List<Object> keys) {}

  private final @Nullable Set<Effect> finished;

  /** Starts with none. A run that ends with its first pass need remember nothing. */
  public FinishedEffects(boolean severalPasses) {
    finished = severalPasses ? ConcurrentHashMap.newKeySet() : null;
  }

  /** Returns whether a later pass might ask for a side effect again. */
  public boolean mayBeAskedAgain() {
    return finished != null;
  }

  public boolean contains(Step step, List<Object> keys) {
    return finished != null && finished.contains(new Effect(step, keys));
  }

  public void add(Step step, List<Object> keys) {
    if (finished != null) {
      finished.add(new Effect(step, keys));
    }
  }
}
