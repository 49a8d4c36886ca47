package dev.goose.plan;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Keeps a {@link Simulation} within each task's {@code maxConcurrent}, as the scheduler keeps a
 * run. A job goes in <i>legs</i>: one limited task, which holds a permit, or all the tasks up to
 * the next. A job that finds no permit is parked, and gives up its worker until one comes free.
 */
final class Permits {
  /** What {@link #begin} returns for a job that must wait. */
  static final double PARKED = -1;

  private final Draft draft;
  private final Wiring wiring;
  private final int[] inUse;
  private final Map<Integer, Queue<Integer>> parked = new HashMap<>();
  private final int[] nextTask;
  private final int[] held;

  Permits(Draft draft) {
    this.draft = draft;
    wiring = draft.graph().wiring();
    inUse = new int[draft.graph().tasks()];
    nextTask = new int[draft.jobs()];
    held = new int[draft.jobs()];
  }

  void reset() {
    Arrays.fill(inUse, 0);
    parked.clear();
    Arrays.setAll(nextTask, draft::first);
  }

  boolean hasBegun(int job) {
    return nextTask[job] != draft.first(job);
  }

  boolean isDone(int job) {
    return nextTask[job] == Draft.NONE;
  }

  /** Begins a job's next leg, and returns its tasks' seconds, or {@link #PARKED}. */
  double begin(int job) {
    int task = nextTask[job];
    int limit = wiring.limit(task);
    if (limit != Wiring.UNLIMITED) {
      if (inUse[limit] == draft.graph().needs(limit).maxConcurrent()) {
        parked.computeIfAbsent(limit, unused -> new PriorityQueue<>()).add(draft.rank(job));
        return PARKED;
      }
      inUse[limit]++;
    }
    held[job] = limit;
    double seconds = 0;
    do {
      seconds += draft.seconds(task);
      task = draft.next(task);
    } while (limit == Wiring.UNLIMITED && task != Draft.NONE && wiring.limit(task) == limit);
    nextTask[job] = task;
    return seconds;
  }

  /** Ends a job's leg, and returns a parked job that may try again, or {@link Draft#NONE}. */
  int end(int job) {
    if (held[job] == Wiring.UNLIMITED) {
      return Draft.NONE;
    }
    inUse[held[job]]--;
    Queue<Integer> waiting = parked.get(held[job]);
    return waiting == null || waiting.isEmpty() ? Draft.NONE : draft.jobAt(waiting.remove());
  }
}
