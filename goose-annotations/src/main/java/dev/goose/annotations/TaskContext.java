package dev.goose.annotations;

import java.time.Duration;
import java.util.List;

/** Tells a task which call this is. Declare a parameter of this type, under any name. */
public interface TaskContext {
  /** Returns the task's name; inside a sub-pipeline, a path such as {@code signal/close}. */
  String task();

  /** Returns a key for each axis that the task is mapped over, outermost first. */
  List<Object> keys();

  /**
   * Returns the innermost key.
   *
   * @throws IllegalStateException if the task is not mapped
   */
  default Object key() {
    List<Object> keys = keys();
    if (keys.isEmpty()) {
      throw new IllegalStateException("Task '" + task() + "' is not mapped, so it has no key");
    }
    return keys.get(keys.size() - 1);
  }

  /** Returns which attempt this is, counting from 1. */
  int attempt();

  /** Adds to the GPU time that history records for this call. */
  void reportGpuTime(Duration time);
}
