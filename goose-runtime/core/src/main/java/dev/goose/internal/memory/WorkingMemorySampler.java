package dev.goose.internal.memory;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Looks at the running calls a hundred times a second. After a collection, what is on the heap
 * beyond the stored values and the program's own data is taken to be theirs, in proportion to what
 * each has allocated.
 */
final class WorkingMemorySampler {
  private static final long TICK_NANOS = 10_000_000;

  /** How many ticks a call waits on an estimate before a collection is asked for, to check it. */
  private static final int TICKS_BEFORE_CHECKING = 5;

  private final Heap heap;
  private final Admission admission;
  private final Background background = new Background("goose-memory", this::run);

  /** The most that the program itself can hold. It may have been partly garbage. */
  private volatile long baseline;

  private long collections;

  WorkingMemorySampler(Heap heap, Admission admission) {
    this.heap = heap;
    this.admission = admission;
  }

  /** Starts to sample, just before a call starts with no other running. */
  void start() {
    baseline = beyondValues();
    background.start();
  }

  private void run() {
    collections = heap.usage.collections();
    int ticksWaited = 0;
    do {
      LockSupport.parkNanos(TICK_NANOS);
      if (ticksWaited > TICKS_BEFORE_CHECKING && heap.usage.claimCollection()) {
        heap.usage.collect();
      }
      sample(admission.running());
      ticksWaited = admission.refresh() ? ticksWaited + 1 : 0;
    } while (!admission.running().isEmpty());
  }

  private void sample(List<Reservation> calls) {
    long allocated = calls.stream().mapToLong(Reservation::poll).sum();
    long before = collections;
    collections = heap.usage.collections();
    if (collections != before && allocated > 0) {
      noteSurvival(calls, allocated);
    }
    Map<TaskMemory, Reservation> largest = new HashMap<>();
    for (Reservation call : calls) {
      call.noteReading();
      largest.merge(call.task, call, (a, b) -> a.peakBytes() < b.peakBytes() ? b : a);
    }
    largest.forEach((task, call) -> task.noteRunning(call.reading()));
  }

  private void noteSurvival(List<Reservation> calls, long allocated) {
    long beyondValues = beyondValues();
    long own = Math.min(baseline, beyondValues);
    baseline = own;
    // Otherwise the baseline may be old garbage, and says nothing of what the calls have kept.
    if (own < allocated / 4 || beyondValues < allocated / 2) {
      double part = Math.min(1, (double) (beyondValues - own) / allocated);
      calls.forEach(call -> call.noteSurvival(part));
    }
  }

  private long beyondValues() {
    return Math.max(0, heap.usage.outsideEden() - heap.residentBytes());
  }
}
