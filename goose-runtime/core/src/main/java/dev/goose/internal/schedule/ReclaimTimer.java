package dev.goose.internal.schedule;

/**
 * Says when an idle worker should look for calls to take from a running batch. It waits for a few
 * times what moving them would cost, and twice as long after each look that finds none.
 */
public final class ReclaimTimer {
  private static final long LONGEST_WAIT_NANOS = 100_000_000;

  private long wait;
  private long due;

  /** Starts the timer of a batch, which may be looked at after some nanoseconds. */
  public ReclaimTimer(long startNanos, long firstWait) {
    wait = firstWait;
    due = startNanos + wait;
  }

  /** Returns whether it is time for a look, and if so sets the time of the next. */
  public boolean takeIfDue() {
    long now = System.nanoTime();
    if (now - due < 0) {
      return false;
    }
    wait = Math.max(wait, Math.min(2 * wait, LONGEST_WAIT_NANOS));
    due = now + wait;
    return true;
  }
}
