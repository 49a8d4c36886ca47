package dev.goose.processor.model;

import dev.goose.annotations.Task;
import dev.goose.graph.Needs;
import dev.goose.internal.graph.format.Quantities;
import java.util.List;

/** How a task is to be run, as {@link Task} gives it. An empty string is an option left out. */
public record TaskOptions(
    int retries,
    String timeout,
    int cpus,
    String memory,
    int gpus,
    List<String> requires,
    int maxConcurrent,
    boolean cache,
    String expires,
    String version) {
  static TaskOptions of(Annotations annotations) {
    return new TaskOptions(
        annotations.get(Task.class, "retries", Integer.class, 0),
        annotations.text(Task.class, "timeout"),
        annotations.get(Task.class, "cpus", Integer.class, 1),
        annotations.text(Task.class, "memory"),
        annotations.get(Task.class, "gpus", Integer.class, 0),
        annotations.texts(Task.class, "requires"),
        annotations.get(Task.class, "maxConcurrent", Integer.class, 0),
        annotations.get(Task.class, "cache", Boolean.class, false),
        annotations.text(Task.class, "expires"),
        annotations.text(Task.class, "version"));
  }

  /** Returns what valid options ask of a worker. */
  public Needs needs() {
    long bytes = memory.isEmpty() ? 0 : Quantities.parseBytes(memory);
    return new Needs(cpus, bytes, gpus, requires, maxConcurrent);
  }
}
