package dev.goose.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a new value comes from. It is asked only about values that prove large. */
public interface Provenance {
  /** That of a value which has just been decoded. */
  Provenance COPY = new Provenance() {};

  /** Returns the keys of the call that made it. */
  default List<Object> keys() {
    return List.of();
  }

  /** Returns how else a value of some size can be had, if there is a way. */
  default @Nullable Origin origin(long bytes) {
    return null;
  }

  /** Returns whether anything else may hold some of its objects. */
  default boolean mayShare(Object value) {
    return false;
  }
}
