package dev.goose.internal.execute;

import dev.goose.internal.program.Space;
import dev.goose.internal.program.Step;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The side effects that a run has done, so that a later pass repeats none. Thread-safe. */
public final class FinishedEffects {
  private record Effect(Step step, List<Object> keys) {}

  /** A round of a loop starts only once all the side effects of the earlier rounds are done. */
  private record LatestRound(int round, Set<List<Object>> keys) {}

  /** By the keys outside any loop. A call that is in no loop counts as in its first round. */
  private final @Nullable Map<Effect, LatestRound> finished;

  /** Starts with none. A run that ends with its first pass need remember nothing. */
  public FinishedEffects(boolean severalPasses) {
    finished = severalPasses ? new HashMap<>() : null;
  }

  /** Returns whether a later pass might ask for a side effect again. */
  public boolean mayBeAskedAgain() {
    return finished != null;
  }

  public boolean contains(Step step, List<Object> keys) {
    if (finished == null) {
      return false;
    }
    int outer = keysOutsideLoops(step);
    synchronized (finished) {
      LatestRound latest = finished.get(new Effect(step, keys.subList(0, outer)));
      return latest != null
          && (roundOf(keys, outer) < latest.round() || latest.keys().contains(keys));
    }
  }

  public void add(Step step, List<Object> keys) {
    if (finished != null) {
      int outer = keysOutsideLoops(step);
      int round = roundOf(keys, outer);
      synchronized (finished) {
        finished
            .compute(
                new Effect(step, keys.subList(0, outer)),
                (effect, latest) ->
                    latest == null || latest.round() < round
                        ? new LatestRound(round, new HashSet<>(2))
                        : latest)
            .keys()
            .add(keys);
      }
    }
  }

  private static int keysOutsideLoops(Step step) {
    int outer = step.order().size();
    for (Space space = step.space(); space.isInLoop(); space = space.parent()) {
      outer -= space.axes().size();
    }
    return outer;
  }

  private static int roundOf(List<Object> keys, int position) {
    return position < keys.size() ? (Integer) keys.get(position) : 1;
  }
}
