package dev.goose.internal.dispatch;

import org.jspecify.annotations.Nullable;

/**
 * Decides where one pass's jobs go. The {@link Dispatcher} holds its lock for every method but
 * {@link #refreshWorkers}, so none may wait for anything.
 */
public abstract class Placement {
  protected final Pass pass;

  protected final RunningAssignments running = new RunningAssignments();

  protected Placement(Pass pass) {
    this.pass = pass;
  }

  /** Finds out, at least every 50 ms, which workers there are. */
  protected void refreshWorkers() {}

  /** Returns the pass's next work, with a free core if it needs one, or null if none can start. */
  protected abstract @Nullable Assignment next();

  /**
   * Returns whether a worker is idle for want of jobs, so that running ones should give up calls.
   */
  protected abstract boolean hasIdleWorker();

  /** Looks, at least every 50 ms, for a reason why the pass is making no progress. */
  protected abstract void checkProgress();

  /** Lets go of whatever waits to be assigned, once the pass has ended. */
  protected void abandon() {
    pass.scheduler().abandon();
  }
}
