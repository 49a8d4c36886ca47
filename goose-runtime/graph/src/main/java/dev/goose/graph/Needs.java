package dev.goose.graph;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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

  // Written out, as linking the first method that a record derives adds 20 ms to a JVM's start.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Needs that
            && cpus == that.cpus
            && memory == that.memory
            && gpus == that.gpus
            && maxConcurrent == that.maxConcurrent
            && labels.equals(that.labels));
  }

  @Override
  public int hashCode() {
    return Objects.hash(cpus, memory, gpus, labels, maxConcurrent);
  }

  private static void atLeast(int least, String name, long value) {
    if (value < least) {
      throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
    }
  }
}
