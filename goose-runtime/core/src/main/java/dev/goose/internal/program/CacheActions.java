package dev.goose.internal.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cache's orders for one pass. */
@FunctionalInterface
public interface CacheActions {
  /** Returns the order for a step's call with some keys, or null if it is simply to run. */
  @Nullable CacheAction of(Step step, List<Object> keys);
}
