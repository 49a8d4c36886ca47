package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.GraphIndex;
import dev.goose.plan.TaskGraph;

/**
 * Follows an order of tasks, but runs out of turn those that shrink storage: a ready task that
 * frees as much as it writes, and the last readers of a value, once all are ready and write no more
 * than it holds. Without this, a value read on the way to two results would be held until the
 * second.
 */
final class EarlyRelease {
  /** Where sizes are unknown, a value's last few readers are taken to be worth running. */
  private static final double READERS_OF_UNKNOWN_SIZE = 4;

  private final GraphIndex index;
  private final Adjacency uses;
  private final double allowance;

  private final int[] waiting;
  private final double[] growth;
  private final boolean[] taken;
  private final int[] pending;
  private int depth;

  private final int[] unread;
  private final int[] unready;
  private final double[] toWrite;

  /** The exclusive or of each value's remaining readers, which names the last of them. */
  private final int[] lastReader;

  EarlyRelease(TaskGraph graph) {
    index = graph.index();
    uses = index.uses();
    allowance = index.sized() ? 1 : READERS_OF_UNKNOWN_SIZE;
    waiting = new int[graph.tasks()];
    growth = new double[graph.tasks()];
    taken = new boolean[graph.tasks()];
    pending = new int[graph.tasks()];
    unread = new int[graph.values()];
    toWrite = new double[graph.values()];
    lastReader = new int[graph.values()];
    for (int task = 0; task < waiting.length; task++) {
      waiting[task] = index.links().parents().count(task);
      growth[task] = index.written(task);
      for (int i = uses.start(task); i < uses.end(task); i++) {
        int value = uses.at(i);
        unread[value]++;
        toWrite[value] += index.written(task);
        lastReader[value] ^= task;
        growth[task] -= index.readers().count(value) == 1 ? index.reclaimed(value) : 0;
      }
    }
    unready = unread.clone();
  }

  int[] follow(int[] order) {
    int[] result = new int[order.length];
    int placed = 0;
    for (int next : order) {
      take(next);
      while (depth > 0) {
        result[placed] = pending[--depth];
        run(result[placed++]);
      }
    }
    return result;
  }

  private void run(int task) {
    for (int i = uses.start(task); i < uses.end(task); i++) {
      int value = uses.at(i);
      toWrite[value] -= index.written(task);
      lastReader[value] ^= task;
      if (--unread[value] == 1 && index.reclaimed(value) > 0) {
        growth[lastReader[value]] -= index.reclaimed(value);
        considerTask(lastReader[value]);
      }
      considerReaders(value);
    }
    Adjacency children = index.links().children();
    for (int c = children.end(task) - 1; c >= children.start(task); c--) {
      int child = children.at(c);
      if (--waiting[child] == 0) {
        considerTask(child);
        for (int i = uses.start(child); i < uses.end(child); i++) {
          unready[uses.at(i)]--;
          considerReaders(uses.at(i));
        }
      }
    }
  }

  private void considerTask(int task) {
    if (waiting[task] == 0 && growth[task] <= 0) {
      take(task);
    }
  }

  private void considerReaders(int value) {
    if (unready[value] == 0 && toWrite[value] <= allowance * index.reclaimed(value)) {
      unready[value] = -1;
      Adjacency readers = index.readers();
      for (int i = readers.end(value) - 1; i >= readers.start(value); i--) {
        take(readers.at(i));
      }
    }
  }

  private void take(int task) {
    if (!taken[task]) {
      taken[task] = true;
      pending[depth++] = task;
    }
  }
}
