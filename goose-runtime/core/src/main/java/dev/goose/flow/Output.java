package dev.goose.flow;

import dev.goose.internal.flow.Value;
import org.jspecify.annotations.Nullable;

/**
 * Names a value of a pipeline.
 *
 * @param <P> the pipeline
 * @param <T> the value's type; for a mapped task, a map from key to value
 */
@SuppressWarnings("UnusedTypeParameter") // They exist for the compiler to check.
public final class Output<P, T> {
  private final String name;
  private final @Nullable Value value;

  private Output(String name, @Nullable Value value) {
    this.name = name;
    this.value = value;
  }

  /** Returns the output that has this name in whichever blueprint it is used with. */
  public static <P, T> Output<P, T> named(String name) {
    return new Output<>(name, null);
  }

  static <P, T> Output<P, T> of(Value value) {
    return new Output<>(value.name(), value);
  }

  /** Returns the name of the task, component or input. */
  public String name() {
    return name;
  }

  /** Returns the very value that a builder declared, as its name may be shared. */
  @Nullable Value value() {
    return value;
  }

  @Override
  public String toString() {
    return name;
  }
}
