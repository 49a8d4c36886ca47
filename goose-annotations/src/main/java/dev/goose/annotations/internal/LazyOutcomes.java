package dev.goose.annotations.internal;

import java.util.Map;
import java.util.Optional;

/** A gathered map that may be too large to copy, since it loads each value as it is read. */
public interface LazyOutcomes {
  /** If it is such a map of outcomes, returns one of their values that loads them likewise. */
  Optional<Map<?, ?>> lazySuccesses();
}
