package dev.goose.internal.program;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the cache wants done about the calls of one pass. Thread-safe. */
public interface CacheActions {
  /**
   * Returns the action for a step's call with some keys, or null if it is simply to run. It gives
   * the same answer each time.
   *
   * <p>If the step {@linkplain #isDecidedLate is decided late}, this may read files, so it must not
   * be asked under the scheduler's lock; nor before every observation upstream has been reported.
   */
  @Nullable CacheAction of(Step step, List<Object> keys);

  /**
   * Returns the action as far as it is known before the pass, for estimates of cost.
   *
   * @param onDecided is given the action that is taken in the end, if that is decided late
   */
  @Nullable CacheAction planned(Step step, List<Object> keys, Consumer<CacheAction> onDecided);

  /** Returns whether the actions for a step rest on what is observed during the pass. */
  boolean isDecidedLate(Step step);

  /** Takes what was observed of a call, before any other call has read its result. */
  void report(Step step, List<Object> keys, Observation observation);
}
