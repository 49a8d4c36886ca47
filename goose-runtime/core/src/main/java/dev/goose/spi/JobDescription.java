package dev.goose.spi;

import java.util.List;

/**
 * What an executor may know of a job, to name it to users and to reserve what it needs.
 *
 * @param tasks the names of the tasks that it calls, each once, in the order of their first calls.
 *     It is empty if the job only does GOOSE's own work, such as a gather.
 * @param calls how many calls of those tasks it makes
 * @param cpus the most cores that any of them needs. It is 0 for a job that only waits, which must
 *     start at once, even if every core of its worker is busy.
 * @param gpus the most GPUs that any of them needs
 */
public record JobDescription(List<String> tasks, int calls, int cpus, int gpus) {
  /** Keeps its own copy of the names. */
  public JobDescription {
    tasks = List.copyOf(tasks);
  }
}
