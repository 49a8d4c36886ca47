package dev.goose.internal.schedule;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The jobs that can start. Most arrive in order, as a fan-out's do, and those skip the heap. */
final class ReadyQueue {
  private final boolean firstComeFirstServed;
  private final Deque<ScheduledJob> inOrder = new ArrayDeque<>();
  private final Queue<ScheduledJob> outOfOrder = new PriorityQueue<>();

  ReadyQueue(boolean firstComeFirstServed) {
    this.firstComeFirstServed = firstComeFirstServed;
  }

  void add(ScheduledJob job) {
    if (firstComeFirstServed || inOrder.isEmpty() || inOrder.getLast().compareTo(job) < 0) {
      inOrder.add(job);
    } else {
      outOfOrder.add(job);
    }
  }

  @Nullable ScheduledJob peek() {
    return ahead().peek();
  }

  @Nullable ScheduledJob poll() {
    return ahead().poll();
  }

  int size() {
    return inOrder.size() + outOfOrder.size();
  }

  private Queue<ScheduledJob> ahead() {
    ScheduledJob other = outOfOrder.peek();
    return other != null && (inOrder.isEmpty() || other.compareTo(inOrder.getFirst()) < 0)
        ? outOfOrder
        : inOrder;
  }
}
