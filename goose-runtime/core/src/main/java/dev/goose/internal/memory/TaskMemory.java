package dev.goose.internal.memory;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The working memory to expect of one task's calls in a run.
 *
 * <p>The JVM counts what a thread allocates, but not how much of that is still alive. So whenever
 * garbage has been collected, what is left is shared among the running calls, which shows how much
 * of a task's allocation <i>survives</i>. Until then all of it is taken to. Thread-safe.
 */
public final class TaskMemory {
  /** A task that needs less than this is not worth counting. */
  public static final long NEGLIGIBLE_BYTES = Heap.SIZE / 1024;

  /** One large key is forgotten after this many others. */
  private static final int CALLS_REMEMBERED = 16;

  private static final long PRIOR_BYTES = 1 << 20;

  /**
   * What is known of one call's memory.
   *
   * @param most the most that it has been seen to hold
   * @param live what it held at the last collection
   * @param allocatedSince what it has allocated since then
   */
  record Reading(long most, long live, long allocatedSince) {
    static final Reading NONE = new Reading(0, 0, 0);
  }

  private final Deque<Reading> finished = new ArrayDeque<>();
  private Reading largestRunning = Reading.NONE;

  /** What history says, until this run's own calls say more. */
  private long remembered;

  private double survived = PRIOR_BYTES;
  private double sampled = PRIOR_BYTES;
  private volatile boolean known;
  private volatile long expected;

  /** Starts from a call's typical peak in earlier runs, which may be NaN. */
  public TaskMemory(double rememberedBytes) {
    known = rememberedBytes <= Heap.SIZE;
    remembered = known ? (long) rememberedBytes : 0;
    expected = remembered;
  }

  public long expectedBytes() {
    return expected;
  }

  /** Returns whether history or a finished call has said anything. */
  boolean isKnown() {
    return known;
  }

  /** Returns what a call probably holds now. */
  synchronized long held(Reading call) {
    return call.live() + (long) (call.allocatedSince() * survived / sampled);
  }

  long peak(Reading call) {
    return Math.max(call.most(), held(call));
  }

  /** Learns how much of what a call had allocated was alive at a collection. */
  synchronized void noteSurvival(long live, long allocated) {
    survived += (double) live;
    sampled += (double) allocated;
    // It has now allocated enough to show whether it keeps what history says.
    remembered = allocated > 2 * remembered ? 0 : remembered;
  }

  synchronized void noteRunning(Reading largest) {
    largestRunning = largest;
    update();
  }

  synchronized void noteFinished(Reading call) {
    if (finished.size() == CALLS_REMEMBERED) {
      finished.remove();
      remembered = 0;
    }
    finished.add(call);
    largestRunning = Reading.NONE;
    known = true;
    update();
  }

  private void update() {
    long most = Math.max(remembered, peak(largestRunning));
    for (Reading call : finished) {
      most = Math.max(most, peak(call));
    }
    expected = most;
  }
}
