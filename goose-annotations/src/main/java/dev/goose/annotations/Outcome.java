package dev.goose.annotations;

import dev.goose.annotations.internal.LazyOutcomes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What became of one key of a mapped task. A parameter typed {@code Map<K, Outcome<V>>} receives
 * the keys that failed as well as those that succeeded, and the run goes on.
 */
public sealed interface Outcome<V> {
  /**
   * Returns the keys that succeeded, in order, each with its value.
   *
   * @param <K> the type of the keys
   * @param <V> the type of the values
   * @param outcomes a gather of outcomes
   */
  static <K, V> Map<K, V> successes(Map<K, Outcome<V>> outcomes) {
    Optional<Map<?, ?>> lazy =
        outcomes instanceof LazyOutcomes gathered ? gathered.lazySuccesses() : Optional.empty();
    if (lazy.isPresent()) {
      @SuppressWarnings("unchecked") // It has some of the same keys, and their values.
      Map<K, V> typed = (Map<K, V>) lazy.get();
      return typed;
    }
    Map<K, V> values = new LinkedHashMap<>();
    outcomes.forEach(
        (key, outcome) -> {
          if (outcome.succeeded()) {
            values.put(key, outcome.value());
          }
        });
    return Collections.unmodifiableMap(values);
  }

  /** Returns whether the key has a value. */
  default boolean succeeded() {
    return this instanceof Success;
  }

  /**
   * Returns the key's value.
   *
   * @throws IllegalStateException if the key failed
   */
  V value();

  /** A key that has a value, which may be null. */
  record Success<V>(V value) implements Outcome<V> {}

  /**
   * A key that has no value.
   *
   * @param task the task that threw, which may lie upstream of the one gathered
   * @param keys that task's keys, outermost first
   * @param cause what its last attempt threw
   * @param worker where in a cluster it ran; empty if it ran in this JVM
   */
  record Failure<V>(String task, List<Object> keys, Throwable cause, String worker)
      implements Outcome<V> {
    /** Makes the failure of a task that ran in this JVM. */
    public Failure(String task, List<Object> keys, Throwable cause) {
      this(task, keys, cause, "");
    }

    @Override
    public V value() {
      throw new IllegalStateException(toString(), cause);
    }

    @Override
    public String toString() {
      String key = keys.isEmpty() ? "" : " for key " + (keys.size() == 1 ? keys.get(0) : keys);
      return "Task '"
          + task
          + "' failed"
          + key
          + (worker.isEmpty() ? "" : " on " + worker)
          + ": "
          + cause;
    }
  }
}
