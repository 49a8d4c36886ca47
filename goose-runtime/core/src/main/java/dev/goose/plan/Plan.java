package dev.goose.plan;

/**
 * A {@link TaskGraph} divided into jobs. Jobs are listed by priority, and each holds a run of
 * positions: its tasks, in running order. Immutable.
 */
public final class Plan {
  private final TaskGraph graph;
  private final int[] tasks;
  private final int[] starts;

  private Plan(TaskGraph graph, int[] tasks, int[] starts) {
    this.graph = graph;
    this.tasks = tasks;
    this.starts = starts;
  }

  /** Returns the plan in which each task is a job, in the graph's own order. */
  public static Plan unfused(TaskGraph graph) {
    int[] starts = new int[graph.tasks() + 1];
    for (int i = 0; i < starts.length; i++) {
      starts[i] = i;
    }
    return new Plan(graph, starts, starts);
  }

  /** Returns the plan with these tasks by position, whose jobs start at these positions. */
  public static Plan of(TaskGraph graph, int[] tasks, int[] starts) {
    return new Plan(graph, tasks.clone(), starts.clone());
  }

  /** Returns the tasks that this plan divides. */
  public TaskGraph graph() {
    return graph;
  }

  /** Returns the number of jobs. */
  public int jobs() {
    return starts.length - 1;
  }

  /** Returns the position of a job's first task. */
  public int start(int job) {
    return starts[job];
  }

  /** Returns the position after a job's last task. */
  public int end(int job) {
    return starts[job + 1];
  }

  /** Returns the task at a position. */
  public int taskAt(int position) {
    return tasks[position];
  }
}
