package dev.goose.internal.dispatch;

import dev.goose.internal.program.Step;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Some of a pass's work, from when a {@link Placement} takes a core or a permit for it until that
 * goes back. The {@link Dispatcher}'s lock is held for every method but {@link #start} and {@link
 * #interrupt}.
 */
public abstract class Assignment {
  private static final long LONGEST_RECLAIM_WAIT_NANOS = 100_000_000;

  protected final Placement placement;

  /** Completes when the work has really ended, even if the pass gave up on it. */
  final CompletableFuture<Void> ended = new CompletableFuture<>();

  private long reclaimWait;
  private long reclaimDue;

  protected Assignment(Placement placement) {
    this.placement = placement;
  }

  /** Hands the work to the executor, and returns what completes when it has ended. */
  protected abstract CompletableFuture<?> start();

  /** Asks the work to stop, without waiting for it. */
  protected abstract void interrupt();

  /** Gives back the core and any permits, when the work has ended or been given up on. */
  protected abstract void release();

  /** Gives the work back to whoever it came from, however far it got. */
  protected abstract void handBack();

  /** Returns whether it has a core, as all but waits do. The answer never changes. */
  protected boolean holdsCore() {
    return true;
  }

  /** Returns the steps that it holds a permit for. */
  protected Collection<Step> permittedSteps() {
    return List.of();
  }

  /** Takes back the calls that have not started, or asks for them, and returns whether it did. */
  protected boolean reclaim() {
    return false;
  }

  /**
   * Has it end after the call that it is making, to let another pass in. Returns whether it will.
   */
  protected boolean giveWay() {
    return reclaim();
  }

  /**
   * Returns work that crashes the pass itself if it throws. A future needs room to pass a failure
   * on, so with the heap full the pass would never hear of it.
   */
  protected final Runnable reportingFaults(Runnable work) {
    return () -> {
      try {
        work.run();
      } catch (RuntimeException | Error e) {
        placement.pass.crash(e);
      }
    };
  }

  /** Lets calls be reclaimed once it has run for a few times as long as moving them would take. */
  protected final void allowReclaimAfter(long nanos) {
    reclaimWait = nanos;
    reclaimDue = System.nanoTime() + nanos;
  }

  /**
   * Returns whether it is time to try to move its calls. If so, it sets the time of the next try,
   * after twice as long a wait.
   */
  final boolean isReclaimDue() {
    if (reclaimWait == 0 || System.nanoTime() - reclaimDue < 0) {
      return false;
    }
    allowReclaimAfter(Math.max(reclaimWait, Math.min(2 * reclaimWait, LONGEST_RECLAIM_WAIT_NANOS)));
    return true;
  }
}
