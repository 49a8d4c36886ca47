package dev.goose.flow;

import org.jspecify.annotations.Nullable;

/** The code of a task. */
@FunctionalInterface
public interface Body {
  /** Computes the task's value, which may be null. */
  @Nullable Object run(Arguments in) throws Throwable;
}
