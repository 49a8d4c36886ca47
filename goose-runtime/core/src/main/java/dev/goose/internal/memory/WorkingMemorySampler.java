package dev.goose.internal.memory;

import java.util.HashMap;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.Map;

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

  /** What the program held before these calls started. */
  private volatile long baseline;

  private long collections;

  WorkingMemorySampler(Heap heap, Admission admission) {
    this.heap = heap;
    this.admission = admission;
  }

  /** Starts to sample, just before a call starts with no other running. */
  void start() {
    baseline = Math.max(0, heap.usage.outsideEden() - heap.residentBytes());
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
      double part = Math.min(1, (double) heldByCalls(allocated) / allocated);
      calls.forEach(call -> call.noteSurvival(part));
    }
    Map<TaskMemory, Reservation> largest = new HashMap<>();
    for (Reservation call : calls) {
      call.noteReading();
      largest.merge(call.task, call, (a, b) -> a.peakBytes() < b.peakBytes() ? b : a);
    }
    largest.forEach((task, call) -> task.noteRunning(call.reading()));
  }

  private long heldByCalls(long allocated) {
    long beyondValues = Math.max(0, heap.usage.outsideEden() - heap.residentBytes());
    long least = Math.max(0, beyondValues - allocated);
    // If less is left than before the calls began, the baseline was partly garbage.
    baseline = beyondValues < baseline ? least : Math.max(baseline, least);
    return beyondValues - baseline;
  }
}
