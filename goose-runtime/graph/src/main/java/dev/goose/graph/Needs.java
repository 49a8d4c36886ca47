package dev.goose.graph;

import java.util.List;

/**
 * What a task must be given before it can run.
 *
 * @param cpus cores that it occupies, or 0 if it waits rather than computes
 * @param memory bytes set aside for it
 * @param gpus GPUs that it occupies
 * @param labels labels that its worker must have, sorted
 * @param maxConcurrent the most calls of the task that may run at once, or 0 if it does not say
 */
public record Needs(int cpus, long memory, int gpus, List<String> labels, int maxConcurrent) {
  /** One core of any worker. */
  public static final Needs DEFAULT = new Needs(1, 0, 0, List.of(), 0);

  /** How many calls of a waiting task run at once, unless it says otherwise. */
  public static final int WAITS_AT_ONCE = 64;

  /** Refuses amounts that no task could need. */
  public Needs {
    atLeast(0, "cpus", cpus);
    atLeast(0, "memory", memory);
    atLeast(0, "gpus", gpus);
    atLeast(0, "maxConcurrent", maxConcurrent);
    labels = labels.isEmpty() ? List.of() : labels.stream().distinct().sorted().toList();
  }

  /** Returns whether the task waits rather than computes, and so holds no core. */
  public boolean waits() {
    return cpus == 0;
  }

  /** Returns the most calls of the task that may run at once, or 0 if only the workers limit it. */
  public int limit() {
    return maxConcurrent == 0 && waits() ? WAITS_AT_ONCE : maxConcurrent;
  }

  private static void atLeast(int least, String name, long value) {
    if (value < least) {
      throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
    }
  }
}
