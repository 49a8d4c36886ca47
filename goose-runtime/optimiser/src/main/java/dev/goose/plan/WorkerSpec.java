package dev.goose.plan;

import dev.goose.graph.Needs;
import java.util.List;

/**
 * A kind of worker. It runs several jobs at once while its cores, memory and GPUs last.
 *
 * @param memory bytes
 * @param speed how many times faster it runs a task than the task's cost says
 * @param price of one such worker for an hour, in any currency
 * @param universal whether it takes any job, even one that asks for more than it has
 */
public record WorkerSpec(
    String name,
    int cores,
    long memory,
    int gpus,
    List<String> labels,
    double speed,
    double price,
    boolean universal) {
  /** Refuses amounts that no worker could have. */
  public WorkerSpec {
    require(cores >= 1, name, "cores must be at least 1", cores);
    require(memory >= 0, name, "memory must not be negative", memory);
    require(gpus >= 0, name, "gpus must not be negative", gpus);
    require(speed >= 1e-6 && speed <= 1e6, name, "speed must be from 1e-6 to 1e6", speed);
    require(price >= 0 && Double.isFinite(price), name, "price must not be negative", price);
    labels = List.copyOf(labels);
  }

  /** Returns a worker of speed 1 and price 1 that takes any job, and is limited only by cores. */
  public static WorkerSpec universal(int cores) {
    return new WorkerSpec("worker", cores, Long.MAX_VALUE, 0, List.of(), 1, 1, true);
  }

  /** Returns whether an idle worker of this kind could run a task. */
  public boolean fits(Needs needs) {
    return universal
        || (needs.cpus() <= cores
            && needs.memory() <= memory
            && needs.gpus() <= gpus
            && labels.containsAll(needs.labels()));
  }

  private static void require(boolean holds, String name, String rule, Number found) {
    if (!holds) {
      throw new IllegalArgumentException("Worker '" + name + "': " + rule + ", but is " + found);
    }
  }
}
