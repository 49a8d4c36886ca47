package dev.goose.graph;

import java.util.List;

/**
 * What a task must be given before it can run.
 *
 * @param cpus cores that it occupies
 * @param memory bytes set aside for it
 * @param gpus GPUs that it occupies
 * @param labels labels that its worker must have, sorted
 * @param maxConcurrent the most calls of the task that may run at once, or 0 for no limit
 */
public record Needs(int cpus, long memory, int gpus, List<String> labels, int maxConcurrent) {
  /** One core of any worker. */
  public static final Needs DEFAULT = new Needs(1, 0, 0, List.of(), 0);

  /** Refuses amounts that no task could need. */
  public Needs {
    atLeast(1, "cpus", cpus);
    atLeast(0, "memory", memory);
    atLeast(0, "gpus", gpus);
    atLeast(0, "maxConcurrent", maxConcurrent);
    labels = labels.isEmpty() ? List.of() : labels.stream().distinct().sorted().toList();
  }

  private static void atLeast(int least, String name, long value) {
    if (value < least) {
      throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
    }
  }
}
