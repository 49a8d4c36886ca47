package dev.goose.optimise;

import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.Arrays;

/** Orders tasks depth first, and fuses chains. */
final class DepthFirstChains implements Optimiser {
  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    TaskGraph graph = plan.graph();
    int n = graph.tasks();
    int[] onlyParent = new int[n];
    int[] onlyChild = new int[n];
    Arrays.fill(onlyParent, -1);
    Arrays.fill(onlyChild, -1);
    for (int task = 0; task < n; task++) {
      for (int i = 0; i < graph.readCount(task); i++) {
        int parent = graph.producer(graph.read(task, i));
        if (parent >= 0) {
          onlyParent[task] = onlyParent[task] == -1 || onlyParent[task] == parent ? parent : -2;
          onlyChild[parent] = onlyChild[parent] == -1 || onlyChild[parent] == task ? task : -2;
        }
      }
    }
    int[] order = new int[n];
    int[] ranks = new int[n];
    int[] stack = new int[n];
    int[] next = new int[n];
    boolean[] seen = new boolean[n];
    int placed = 0;
    int jobs = 0;
    for (int sink = 0; sink < n; sink++) {
      int depth = 0;
      if (onlyChild[sink] == -1) {
        stack[depth++] = sink;
      }
      while (depth > 0) {
        int task = stack[depth - 1];
        if (next[task] < graph.readCount(task)) {
          int parent = graph.producer(graph.read(task, next[task]++));
          if (parent >= 0 && !seen[parent]) {
            seen[parent] = true;
            stack[depth++] = parent;
          }
        } else {
          depth--;
          if (onlyParent[task] < 0 || onlyChild[onlyParent[task]] != task) {
            jobs++;
          }
          ranks[placed] = jobs - 1;
          order[placed++] = task;
        }
      }
    }
    return Plan.unfused(graph, order).regroup(ranks);
  }
}
