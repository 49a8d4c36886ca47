package dev.goose.internal.execute;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a job runner needs from the executor whose thread it runs on. A job is known by its position
 * in the batch.
 */
interface RunnerHost {
  /** The user's code, with its arguments. */
  interface UserCode {
    @Nullable Object run() throws Throwable;
  }

  /** Gets the permit for a job's next call, without waiting, and returns whether it has it. */
  boolean acquire(int job);

  /**
   * Gives back a job's permit, with the bytes of files that the call wrote, or NaN if it failed.
   */
  void release(int job, double bytesWritten);

  /** Runs an attempt, and throws {@link java.util.concurrent.TimeoutException} if it overruns. */
  @Nullable Object within(Duration timeout, UserCode attempt) throws Throwable;

  /** Learns that a task left the thread interrupted, which has been cleared for the next. */
  void interrupted();
}
