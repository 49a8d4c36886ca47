package dev.goose.internal.plan;

import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How a plan treats the tasks that wait rather than compute. A job runs its tasks in turn, and
 * holds a core if any of them computes. So each wait must be a job of its own.
 */
public final class Waits {
  private Waits() {}

  /** Returns whether any task of a job computes. */
  public static boolean holdsCore(Plan plan, int job) {
    for (int position = plan.start(job); position < plan.end(job); position++) {
      if (!plan.graph().needs(plan.taskAt(position)).waits()) {
        return true;
      }
    }
    return false;
  }

  /** Returns how many jobs hold a core. */
  public static int jobsOnCores(Plan plan) {
    return plan.graph().hasWaits()
        ? (int) IntStream.range(0, plan.jobs()).filter(job -> holdsCore(plan, job)).count()
        : plan.jobs();
  }

  /**
   * Returns a plan in which each wait is a job of its own. Other tasks stay together only if as
   * many waits lie before each. Otherwise a job that read one key's wait and fed the next key's
   * would have them run in turn. A plan that is already so is returned as it is.
   */
  public static Plan separate(Plan plan) {
    TaskGraph graph = plan.graph();
    if (!graph.hasWaits() || plan.jobs() == graph.tasks()) {
      return plan;
    }
    int[] levels = levels(graph);
    int[] order = new int[graph.tasks()];
    int[] pieces = new int[order.length];
    int piece = -1;
    for (int job = 0; job < plan.jobs(); job++) {
      int at = plan.start(job);
      for (int task : byLevel(plan, job, levels)) {
        boolean joins =
            at > plan.start(job)
                && levels[task] == levels[order[at - 1]]
                && !graph.needs(task).waits();
        order[at] = task;
        pieces[at++] = joins ? piece : ++piece;
      }
    }
    return piece + 1 == plan.jobs() ? plan : Plan.unfused(graph, order).regroup(pieces);
  }

  /** Numbers the tasks so that no path goes down. A wait has an odd level, above all it reads. */
  private static int[] levels(TaskGraph graph) {
    Adjacency parents = graph.index().links().parents();
    int[] levels = new int[graph.tasks()];
    for (int task = 0; task < levels.length; task++) {
      for (int i = parents.start(task); i < parents.end(task); i++) {
        int parent = parents.at(i);
        levels[task] = Math.max(levels[task], levels[parent] + levels[parent] % 2);
      }
      levels[task] += graph.needs(task).waits() ? 1 : 0;
    }
    return levels;
  }

  /** Returns a job's tasks by level, and within a level in their running order. */
  private static int[] byLevel(Plan plan, int job, int[] levels) {
    long[] keys = new long[plan.end(job) - plan.start(job)];
    for (int i = 0; i < keys.length; i++) {
      int position = plan.start(job) + i;
      keys[i] = (long) levels[plan.taskAt(position)] << Integer.SIZE | position;
    }
    Arrays.sort(keys);
    int[] tasks = new int[keys.length];
    Arrays.setAll(tasks, i -> plan.taskAt((int) keys[i]));
    return tasks;
  }
}
