package dev.goose.internal.plan.simulate;

import dev.goose.internal.plan.GraphIndex;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Keeps a {@link Simulation} within each task's {@code maxConcurrent}, as the scheduler keeps a
 * run. A job runs in <i>segments</i>: one limited task, which holds a permit, or all the tasks up
 * to the next. A job that finds no permit is parked, and gives up its worker until one comes free.
 */
final class Permits {
  /** What {@link #begin} returns for a job that must wait. */
  static final double PARKED = -1;

  private final MutablePlan mutable;
  private final GraphIndex index;
  private final int[] inUse;
  private final Map<Integer, Queue<Integer>> parked = new HashMap<>();
  private final int[] nextTask;
  private final int[] held;

  Permits(MutablePlan mutable) {
    this.mutable = mutable;
    index = mutable.graph().index();
    inUse = new int[mutable.graph().tasks()];
    nextTask = new int[mutable.jobs()];
    held = new int[mutable.jobs()];
  }

  void reset() {
    Arrays.fill(inUse, 0);
    parked.clear();
    Arrays.setAll(nextTask, mutable::first);
  }

  boolean hasBegun(int job) {
    return nextTask[job] != mutable.first(job);
  }

  boolean isDone(int job) {
    return nextTask[job] == MutablePlan.NONE;
  }

  /** Begins a job's next segment, and returns its tasks' seconds, or {@link #PARKED}. */
  double begin(int job) {
    int task = nextTask[job];
    int limit = index.limit(task);
    if (limit != GraphIndex.UNLIMITED) {
      if (inUse[limit] == mutable.graph().needs(limit).limit()) {
        parked.computeIfAbsent(limit, unused -> new PriorityQueue<>()).add(mutable.rank(job));
        return PARKED;
      }
      inUse[limit]++;
    }
    held[job] = limit;
    double seconds = 0;
    do {
      seconds += mutable.seconds(task);
      task = mutable.next(task);
    } while (limit == GraphIndex.UNLIMITED
        && task != MutablePlan.NONE
        && index.limit(task) == limit);
    nextTask[job] = task;
    return seconds;
  }

  /**
   * Ends a job's segment, and returns a parked job that may try again, or {@link MutablePlan#NONE}.
   */
  int end(int job) {
    if (held[job] == GraphIndex.UNLIMITED) {
      return MutablePlan.NONE;
    }
    inUse[held[job]]--;
    Queue<Integer> waiting = parked.get(held[job]);
    return waiting == null || waiting.isEmpty()
        ? MutablePlan.NONE
        : mutable.jobAt(waiting.remove());
  }
}
