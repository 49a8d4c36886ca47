package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.GraphIndex;
import dev.goose.plan.TaskGraph;
import java.util.Arrays;

/**
 * Finishes one result before it starts another. Of several tasks it takes first the one whose peak
 * most exceeds its output, which is the best such order on a tree. It also applies {@link
 * EarlyRelease}, to free values that several tasks read.
 */
public final class DepthFirstOrder implements TaskOrder {
  private static final int SHORT_ROW = 32;

  private final boolean releaseEarly;

  /** Orders by all the rules above. */
  public DepthFirstOrder() {
    this(true);
  }

  public DepthFirstOrder(boolean releaseEarly) {
    this.releaseEarly = releaseEarly;
  }

  @Override
  public int[] order(TaskGraph graph) {
    int[] order = postOrder(graph);
    for (int task = 0; releaseEarly && task < graph.tasks(); task++) {
      if (graph.index().links().children().count(task) > 1) {
        return new EarlyRelease(graph).follow(order);
      }
    }
    return order;
  }

  private static int[] postOrder(TaskGraph graph) {
    Adjacency parents = graph.index().links().parents();
    double[] excess = new double[graph.tasks()];
    int[] sorted = sortParents(graph, excess);
    int[] order = new int[graph.tasks()];
    int[] stack = new int[graph.tasks()];
    int[] visited = new int[graph.tasks()];
    boolean[] seen = new boolean[graph.tasks()];
    int placed = 0;
    for (int sink : sortSinks(graph, excess)) {
      stack[0] = sink;
      for (int depth = 1; depth > 0; ) {
        int task = stack[depth - 1];
        if (visited[task] == parents.count(task)) {
          order[placed++] = task;
          depth--;
        } else {
          int parent = sorted[parents.start(task) + visited[task]++];
          if (!seen[parent]) {
            seen[parent] = true;
            stack[depth++] = parent;
          }
        }
      }
    }
    return order;
  }

  /**
   * Works out by how much each task's peak exceeds its output, as if the graph were a tree. Returns
   * the items of the table of parents, with each row in the order of visiting.
   */
  private static int[] sortParents(TaskGraph graph, double[] excess) {
    GraphIndex index = graph.index();
    Adjacency parents = index.links().parents();
    int[] sorted = new int[parents.size()];
    for (int task = 0; task < excess.length; task++) {
      for (int i = parents.start(task); i < parents.end(task); i++) {
        sorted[i] = parents.at(i);
      }
      sort(sorted, parents.start(task), parents.end(task), excess);
      double held = 0;
      double peak = 0;
      for (int i = parents.start(task); i < parents.end(task); i++) {
        held += index.written(sorted[i]);
        peak = Math.max(peak, held + excess[sorted[i]]);
      }
      excess[task] = Math.max(peak - index.written(task), held);
    }
    return sorted;
  }

  private static int[] sortSinks(TaskGraph graph, double[] excess) {
    Adjacency children = graph.index().links().children();
    int[] sinks = new int[graph.tasks()];
    int count = 0;
    for (int task = 0; task < sinks.length; task++) {
      if (children.count(task) == 0) {
        sinks[count++] = task;
      }
    }
    sort(sinks, 0, count, excess);
    return Arrays.copyOf(sinks, count);
  }

  /** Sorts some tasks by falling excess. Equals keep their order, which is that of the keys. */
  private static void sort(int[] tasks, int from, int to, double[] excess) {
    if (to - from <= SHORT_ROW) {
      for (int i = from + 1; i < to; i++) {
        int task = tasks[i];
        int slot = i;
        for (; slot > from && excess[tasks[slot - 1]] < excess[task]; slot--) {
          tasks[slot] = tasks[slot - 1];
        }
        tasks[slot] = task;
      }
      return;
    }
    int[] row = Arrays.copyOfRange(tasks, from, to);
    double[] keys = new double[row.length];
    for (int i = 0; i < row.length; i++) {
      keys[i] = excess[row[i]];
    }
    int[] ranked = IndexSort.descending(keys);
    for (int i = 0; i < row.length; i++) {
      tasks[from + i] = row[ranked[i]];
    }
  }
}
