package dev.goose.internal.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the cache wants done about the calls of one pass. */
@FunctionalInterface
public interface CacheActions {
  /** Returns the action for a step's call with some keys, or null if it is simply to run. */
  @Nullable CacheAction of(Step step, List<Object> keys);
}
