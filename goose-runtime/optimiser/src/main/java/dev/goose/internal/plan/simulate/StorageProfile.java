package dev.goose.internal.plan.simulate;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.GraphIndex;
import dev.goose.plan.TaskGraph;

/**
 * Follows storage through a {@link Simulation} whose jobs hold their tasks in running order. A
 * task's outputs count from its start, and a value goes when its last reader ends, inside a job
 * too. Each start of a task is a <i>moment</i>, and moments are numbered from 0.
 */
public final class StorageProfile {
  private final Simulation simulation;
  private final MutablePlan mutable;
  private final GraphIndex index;
  private final EventQueue running;
  private final int[] unread;
  private final int[] freedAt;
  private final int[] taskAt;
  private final double[] aliveAt;
  private int moments;
  private double alive;
  private int peakMoment;

  /** Prepares to follow whatever schedule the simulation then holds. */
  public StorageProfile(Simulation simulation) {
    this.simulation = simulation;
    mutable = simulation.mutable();
    TaskGraph graph = mutable.graph();
    index = graph.index();
    running = new EventQueue(mutable.jobs());
    unread = new int[graph.values()];
    freedAt = new int[graph.values()];
    taskAt = new int[graph.tasks()];
    aliveAt = new double[graph.tasks()];
  }

  /** Follows the last schedule, which must be whole. */
  public void follow() {
    for (int value = 0; value < unread.length; value++) {
      unread[value] = index.readers().count(value);
    }
    moments = 0;
    alive = 0;
    peakMoment = 0;
    for (int i = 0; i < simulation.started(); i++) {
      int job = simulation.startedAt(i);
      advanceTo(simulation.start(job));
      begin(
          mutable.first(job),
          simulation.end(job) - mutable.work(job) / simulation.spec(job).speed());
    }
    advanceTo(Double.POSITIVE_INFINITY);
  }

  /** Returns the most bytes that are alive at once. */
  public double peak() {
    return moments == 0 ? 0 : aliveAt[peakMoment];
  }

  /** Returns the first moment of the peak. */
  public int peakMoment() {
    return peakMoment;
  }

  /** Returns the task that starts at a moment. */
  public int taskAt(int moment) {
    return taskAt[moment];
  }

  /** Returns the bytes that are alive at a moment. */
  public double aliveAt(int moment) {
    return aliveAt[moment];
  }

  /** Returns whether a value's last reader, if it has any, ended before a moment. */
  public boolean freedBy(int value, int moment) {
    return !mutable.graph().kept(value) && freedAt[value] <= moment;
  }

  private void begin(int task, double now) {
    alive += index.written(task);
    taskAt[moments] = task;
    aliveAt[moments] = alive;
    peakMoment = alive > aliveAt[peakMoment] ? moments : peakMoment;
    moments++;
    int job = mutable.jobOf(task);
    double end = simulation.end(job);
    if (mutable.next(task) != MutablePlan.NONE) {
      // Rounding must not carry a task past its job, or a reader would start before it ended.
      end = Math.min(end, now + mutable.seconds(task) / simulation.spec(job).speed());
    }
    running.add(end, task);
  }

  private void advanceTo(double time) {
    Adjacency uses = index.uses();
    while (!running.isEmpty() && running.nextTime() <= time) {
      double now = running.nextTime();
      int task = running.poll();
      for (int i = uses.start(task); i < uses.end(task); i++) {
        if (--unread[uses.at(i)] == 0) {
          alive -= index.reclaimed(uses.at(i));
          freedAt[uses.at(i)] = moments;
        }
      }
      if (mutable.next(task) != MutablePlan.NONE) {
        begin(mutable.next(task), now);
      }
    }
  }
}
