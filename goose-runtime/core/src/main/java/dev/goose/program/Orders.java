package dev.goose.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cache's orders for one pass. */
@FunctionalInterface
public interface Orders {
  /** Returns the order for a step's call with some keys, or null if it is simply to run. */
  @Nullable Order of(Step step, List<Object> keys);
}
