package dev.goose.internal.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a call start once its inputs and working memory fit beside those of the calls that are
 * running. Values that only wait do not count, since they can be spilled.
 *
 * <p>Calls start in turn, but those that read large values go first, since they may free them. A
 * run that has no call running may always start one, so a task that waits for a run of its own
 * cannot deadlock.
 *
 * <p>A call may wait here while another fills the heap, and must not be blamed for that. So waiting
 * allocates nothing, not even an iterator. Thread-safe.
 */
public final class Admission {
  private static final double MOST_SHARE = 0.7;

  /** What a call of an unknown task counts as, until it has had time to show what it allocates. */
  private static final long ASSUMED_BYTES = Math.min(100_000_000, Heap.SIZE / 4);

  private static final long ASSUMED_NANOS = 30_000_000;

  /**
   * How long a call that is to run alone waits for one that is blocked. That one may have started
   * the run which the first is part of, and so would never end.
   */
  public static final long PATIENCE_NANOS = 10_000_000_000L;

  private static final long RECHECK_MILLIS = 10;

  private final Heap heap;
  private final WorkingMemorySampler sampler;
  private final List<Reservation> running = new ArrayList<>();
  private final List<Reservation> waiting = new ArrayList<>();
  private volatile long reserved;
  private volatile boolean exclusive;

  Admission(Heap heap) {
    this.heap = heap;
    sampler = new WorkingMemorySampler(heap, this);
  }

  /** Returns whether a call has or awaits the whole heap, so that even brief ones should ask. */
  public boolean isExclusive() {
    return exclusive;
  }

  /**
   * Waits until a call can start, and pins its inputs. However that ends, the caller must
   * {@linkplain #finish finish} it.
   *
   * @param cancelled says whether to stop waiting
   */
  public synchronized void admit(Reservation call, BooleanSupplier cancelled)
      throws InterruptedException {
    if (call.alone || call.inputs.bytesToPin() > TaskMemory.NEGLIGIBLE_BYTES) {
      waiting.add(0, call);
    } else {
      waiting.add(call);
    }
    exclusive |= call.alone;
    try {
      while (!mayStart(call)) {
        if (cancelled.getAsBoolean()) {
          throw new CancellationException();
        }
        wait(RECHECK_MILLIS);
      }
      if (running.isEmpty()) {
        sampler.start();
      }
      call.admittedAt = System.nanoTime();
      running.add(call);
      call.inputs.pin();
    } finally {
      waiting.remove(call);
      recount();
      notifyAll();
    }
  }

  /**
   * Ends a call's claim. Those that wait are left to {@link #offerRoom}, so that the call which
   * reads its result can go before them.
   *
   * @param ranOut whether it ran out of memory, so that fewer should run at once from now on
   */
  public synchronized void finish(Reservation call, boolean ranOut) {
    if (ranOut) {
      call.noteHeld((long) (MOST_SHARE * heap.available() / Math.max(1, running.size() - 1)));
    }
    if (running.remove(call)) {
      call.task.noteFinished(call.reading());
    }
    recount();
  }

  /** Wakes the calls that wait. */
  public synchronized void offerRoom() {
    notifyAll();
  }

  /** Returns the working memory that the running calls are expected to need. */
  long reservedBytes() {
    return reserved;
  }

  synchronized List<Reservation> running() {
    return List.copyOf(running);
  }

  /** Takes in new estimates, and returns whether a call waits because of them. */
  synchronized boolean refresh() {
    recount();
    notifyAll();
    return !exclusive && !waiting.isEmpty() && !fits(waiting.get(0), false);
  }

  private boolean mayStart(Reservation call) {
    if (!call.alone && !exclusive) {
      boolean small =
          call.task.isKnown()
              && call.task.expectedBytes() + call.inputs.bytesToPin() < TaskMemory.NEGLIGIBLE_BYTES;
      return small || (waiting.get(0) == call && fits(call, true)) || isFirstCallOfIdleRun(call);
    } else if (running.isEmpty()) {
      return call.alone;
    }
    return isFirstCallOfIdleRun(call) && mayAllRunningWaitForThisThread();
  }

  private boolean mayAllRunningWaitForThisThread() {
    for (int i = 0; i < running.size(); i++) {
      Reservation other = running.get(i);
      boolean stalled = System.nanoTime() - other.admittedAt > PATIENCE_NANOS && other.isBlocked();
      if (!stalled && !other.isOnThisThread()) {
        return false;
      }
    }
    return true;
  }

  private boolean isFirstCallOfIdleRun(Reservation call) {
    return firstOf(running, call.run) == null && firstOf(waiting, call.run) == call;
  }

  private static @Nullable Reservation firstOf(List<Reservation> calls, Object run) {
    for (int i = 0; i < calls.size(); i++) {
      if (calls.get(i).run == run) {
        return calls.get(i);
      }
    }
    return null;
  }

  private boolean fits(Reservation call, boolean assuming) {
    long bytes = heap.pinnedBytes() + call.inputs.bytesToPin() + call.task.expectedBytes();
    long now = System.nanoTime();
    for (int i = 0; i < running.size(); i++) {
      Reservation other = running.get(i);
      boolean assumed = assuming && !other.task.isKnown() && now - other.admittedAt < ASSUMED_NANOS;
      bytes += Math.max(other.task.expectedBytes(), assumed ? ASSUMED_BYTES : 0);
    }
    return bytes <= MOST_SHARE * heap.available();
  }

  private void recount() {
    long bytes = 0;
    boolean anyAlone = false;
    for (int i = 0; i < waiting.size(); i++) {
      anyAlone |= waiting.get(i).alone;
    }
    for (int i = 0; i < running.size(); i++) {
      bytes += running.get(i).task.expectedBytes();
      anyAlone |= running.get(i).alone;
    }
    reserved = bytes;
    exclusive = anyAlone;
  }
}
