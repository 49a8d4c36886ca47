package dev.goose.processor.model;

import dev.goose.annotations.Task;
import dev.goose.graph.Needs;
import dev.goose.internal.graph.format.Quantities;
import java.util.List;

/** How a task is to be run, as {@link Task} gives it. An empty string is an option left out. */
public record Options(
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
  static Options of(Marks marks) {
    return new Options(
        marks.get(Task.class, "retries", Integer.class, 0),
        marks.text(Task.class, "timeout"),
        marks.get(Task.class, "cpus", Integer.class, 1),
        marks.text(Task.class, "memory"),
        marks.get(Task.class, "gpus", Integer.class, 0),
        marks.texts(Task.class, "requires"),
        marks.get(Task.class, "maxConcurrent", Integer.class, 0),
        marks.get(Task.class, "cache", Boolean.class, false),
        marks.text(Task.class, "expires"),
        marks.text(Task.class, "version"));
  }

  /** Returns what valid options ask of a worker. */
  public Needs needs() {
    long bytes = memory.isEmpty() ? 0 : Quantities.parseBytes(memory);
    return new Needs(cpus, bytes, gpus, requires, maxConcurrent);
  }
}
