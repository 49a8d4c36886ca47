package dev.goose.report;

import dev.goose.annotations.TaskContext;
import java.time.Duration;

/**
 * Hears what runs do. Calls about tasks come on the threads that run them, several at once, so be
 * quick and thread-safe. What a listener throws is logged, and never fails a run.
 */
public interface RunListener {
  /** An attempt at a task is about to start. */
  default void taskStarted(TaskContext call) {}

  /** An attempt returned. */
  default void taskSucceeded(TaskContext call, Duration elapsed) {}

  /** An attempt threw or timed out. */
  default void taskFailed(TaskContext call, Throwable cause, boolean willRetry) {}

  /** Comes about ten times a second while tasks run. */
  default void progressed(Progress progress) {}

  /** A request for outputs has ended, well or badly. The report covers the run so far. */
  default void finished(Report report) {}
}
