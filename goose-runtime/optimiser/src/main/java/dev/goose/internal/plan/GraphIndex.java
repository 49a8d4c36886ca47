package dev.goose.internal.plan;

import dev.goose.plan.TaskGraph;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * How the tasks of a {@link TaskGraph} are connected, and what each does to storage. So that plans
 * can always be compared, an unknown size counts here as the mean of the known ones.
 */
public final class GraphIndex {
  /** The limit of a task whose calls may all run at once. */
  public static final int UNLIMITED = -1;

  private final Adjacency uses;
  private final Adjacency readers;
  private final Links links;
  private final double[] sizes;
  private final double[] reclaimed;
  private final double[] written;
  private final boolean sized;
  private final int[] limits;

  public GraphIndex(TaskGraph graph) {
    int tasks = graph.tasks();
    Adjacency.Builder used = new Adjacency.Builder(tasks, graph.values(), graph.reads());
    Adjacency.Builder parents = new Adjacency.Builder(tasks, tasks, graph.reads());
    for (int task = 0; task < tasks; task++) {
      for (int i = 0; i < graph.readCount(task); i++) {
        int value = graph.read(task, i);
        used.add(value);
        if (graph.producer(value) >= 0) {
          parents.add(graph.producer(value));
        }
      }
      used.endRow();
      parents.endRow();
    }
    uses = used.build();
    readers = uses.inverse(graph.values());
    links = new Links(parents.build());

    sizes = new double[graph.values()];
    reclaimed = new double[graph.values()];
    written = new double[tasks];
    double typical = typicalSize(graph);
    boolean allKnown = true;
    for (int value = 0; value < sizes.length; value++) {
      boolean known = !Double.isNaN(graph.bytes(value));
      sizes[value] = known ? graph.bytes(value) : typical;
      if (graph.producer(value) >= 0 && (graph.kept(value) || readers.count(value) > 0)) {
        written[graph.producer(value)] += sizes[value];
        reclaimed[value] = graph.kept(value) ? 0 : sizes[value];
        allKnown &= known;
      }
    }
    sized = allKnown;
    limits = graph.limited() ? limits(graph) : new int[0];
  }

  /** Returns, for each task, the distinct values that it reads. */
  public Adjacency uses() {
    return uses;
  }

  /** Returns, for each value, the distinct tasks that read it. */
  public Adjacency readers() {
    return readers;
  }

  /** Returns the dependencies between tasks. */
  public Links links() {
    return links;
  }

  /** Returns a value's size, or its stand-in. */
  public double size(int value) {
    return sizes[value];
  }

  /** Returns the bytes of a task's outputs, but for those that are neither read nor kept. */
  public double written(int task) {
    return written[task];
  }

  /** Returns the bytes that come free when a value's last reader ends. */
  public double reclaimed(int value) {
    return reclaimed[value];
  }

  /** Returns whether the size of everything that takes up storage is known. */
  public boolean sized() {
    return sized;
  }

  /**
   * Returns the task whose {@code maxConcurrent} a task counts against, which is the first of its
   * kind to have one; or {@link #UNLIMITED}.
   */
  public int limit(int task) {
    return limits.length == 0 ? UNLIMITED : limits[task];
  }

  private static int[] limits(TaskGraph graph) {
    Map<String, Integer> firstOfKind = new HashMap<>();
    int[] limits = new int[graph.tasks()];
    Arrays.setAll(
        limits,
        task ->
            graph.needs(task).limit() == 0
                ? UNLIMITED
                : firstOfKind.computeIfAbsent(graph.kind(task), kind -> task));
    return limits;
  }

  private static double typicalSize(TaskGraph graph) {
    double sum = 0;
    int known = 0;
    for (int value = 0; value < graph.values(); value++) {
      if (!Double.isNaN(graph.bytes(value))) {
        sum += graph.bytes(value);
        known++;
      }
    }
    return sum == 0 ? 1 : sum / known;
  }
}
