package dev.goose.internal.execute;

import dev.goose.annotations.Outcome;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.PassStatus;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link JobRunner} needs from whoever gave it a batch. A job is known by its position in
 * the batch.
 */
public interface RunnerHost {
  /** Returns where failures go, and what says that the batch should stop. */
  PassStatus status();

  /** Returns where to publish the start and end of each attempt. */
  Consumer<RunEvent> events();

  /** Returns the threads for attempts that have a timeout, or null if timeouts are off. */
  @Nullable Timeouts timeouts();

  /** Gets the permit for a job's next call, without waiting, and returns whether it has it. */
  boolean acquire(int job);

  /**
   * Gives back a job's permit, with the bytes of files that the call wrote, or NaN if it failed.
   */
  void release(int job, double bytesWritten);

  /** Learns, before its permit goes back, of an attempt that timed out and has not stopped. */
  void abandoned(Step step, CompletableFuture<?> ended);

  /** Returns a failure in a form that can go wherever the values that are made here may. */
  default Outcome.Failure<?> asValue(Outcome.Failure<?> failure) {
    return failure;
  }

  /** Learns that a task left the thread interrupted, which has been cleared for the next. */
  default void interrupted() {}
}
