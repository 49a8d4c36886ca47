package dev.goose.internal.execute;

import dev.goose.annotations.TaskContext;
import dev.goose.internal.schedule.JobCursor;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that one thread runs in turn, and the way for another to take back what it has not
 * started.
 *
 * <p>The runner owns the batch and its calls, except while it is inside the user's code. Then
 * another thread may {@linkplain #whileInCall pause} it, and change anything but the call that is
 * being made. A runner whose call returns meanwhile waits for that to end.
 */
public final class Batch {
  private static final int BETWEEN_CALLS = 0;
  private static final int IN_CALL = 1;
  private static final int PAUSED = 2;
  private static final int TRIES_TO_PAUSE = 100;

  private final List<JobCursor> jobs;
  private final AtomicInteger state = new AtomicInteger();
  private int position = -1;
  private volatile boolean stopping;

  /** Only the runner sets it. Another thread may see an earlier one. */
  @Nullable Attempt attempt;

  /** The runner's thread, which is set before its first call. */
  @Nullable Thread thread;

  // The runner still has the jobs between these.
  private int from;
  private int to;

  /** Takes the calls of each job. */
  public Batch(List<JobCursor> jobs) {
    this.jobs = jobs;
    to = jobs.size();
  }

  /** Moves the runner on to its next job, and returns that, or null if it has no more. */
  @Nullable JobCursor next() {
    return ++position < to && !stopping ? jobs.get(position) : null;
  }

  /** Returns the position of the job that the runner is at. */
  public int position() {
    return position;
  }

  /** Returns the attempt that the runner is making, or null if it is between two. */
  public @Nullable TaskContext attempt() {
    return attempt;
  }

  /** Asks the runner, from any thread, to hand the batch back after the call that it is making. */
  public void stop() {
    stopping = true;
  }

  boolean isStopping() {
    return stopping;
  }

  /** Lets other threads at the batch, until {@link #leaveCall}. */
  void enterCall() {
    state.setRelease(IN_CALL);
  }

  /** Returns the runner's thread if it is inside the user's code. */
  @Nullable Thread threadInCall() {
    return state.get() == BETWEEN_CALLS ? null : thread;
  }

  /** Takes the batch back, which may by now end with this call. */
  void leaveCall() {
    while (!state.compareAndSet(IN_CALL, BETWEEN_CALLS)) {
      LockSupport.parkNanos(10_000);
    }
  }

  /**
   * Returns what an action gives while the runner is kept in its call, or null if it is in none.
   */
  public <T> @Nullable T whileInCall(Supplier<@Nullable T> action) {
    for (int tries = 0; tries < TRIES_TO_PAUSE; tries++) {
      if (state.compareAndSet(IN_CALL, PAUSED)) {
        try {
          return action.get();
        } finally {
          state.set(IN_CALL);
        }
      }
      Thread.onSpinWait();
    }
    return null;
  }

  /** Returns those of a list, one for each job, that the runner still has. */
  public <T> List<T> kept(List<T> all) {
    return all.subList(from, to);
  }

  /** Leaves a paused runner only the job that it is at. */
  public void keepOnlyCurrent() {
    from = position;
    to = position + 1;
  }

  /** Returns whether a paused runner has other jobs, or calls that need not wait for its own. */
  public boolean hasMovableCalls() {
    return to - from > 1 || jobs.get(position).hasIndependentCalls();
  }
}
