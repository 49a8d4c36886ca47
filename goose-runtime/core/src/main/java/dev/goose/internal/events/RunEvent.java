package dev.goose.internal.events;

import dev.goose.annotations.Outcome;
import dev.goose.annotations.TaskContext;
import dev.goose.history.Execution;
import dev.goose.internal.program.TaskId;
import dev.goose.report.Progress;
import dev.goose.report.Report;
import dev.goose.report.StorageReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened in a run. Those that happen on a worker are plain data, so that they can
 * travel. Times are seconds on the {@link RunClock}.
 */
public sealed interface RunEvent {
  /** An attempt is about to start. It is published only if the user listens, as is its end. */
  record AttemptStarted(TaskContext call) implements RunEvent {}

  /** An attempt returned. */
  record AttemptSucceeded(TaskContext call, Duration elapsed) implements RunEvent {}

  /** An attempt threw or timed out. */
  record AttemptFailed(TaskContext call, Throwable cause, boolean willRetry) implements RunEvent {}

  /** A call failed for good, and an outcome will take the failure. */
  record FailureTolerated(Outcome.Failure<?> failure) implements RunEvent {}

  /**
   * What the attempts on one core of a worker cost in a pass. They come together, since an event
   * for each would take longer than a tiny task does.
   *
   * @param executions what history is to keep of them
   */
  record AttemptsMeasured(Map<TaskId, Total> times, List<Execution> executions, AttemptSpans spans)
      implements RunEvent {}

  /** All the files and values that a worker in another JVM has had in this run so far. */
  record StorageUsed(String address, StorageReport storage) implements RunEvent {}

  /** A lazy value explains itself. The text is null if one of the same kind has done so. */
  record WorkExplained(String kind, @Nullable String text) implements RunEvent {}

  /** A lazy value did one operation. */
  record OperationTimed(String operation, double seconds) implements RunEvent {}

  /** A lazy value did work that a task defined. The task is named as in history. */
  record TaskCharged(String task, double seconds) implements RunEvent {}

  /** A lazy value did work whose cost history is to keep. */
  record WorkMeasured(Execution execution) implements RunEvent {}

  /** Comes about ten times a second while tasks run. */
  record Progressed(Progress progress) implements RunEvent {}

  /** A pass has ended, and all that was measured in it has been published. */
  record PassEnded() implements RunEvent {}

  /** A request for outputs has ended, well or badly. */
  record RequestEnded(Supplier<Report> report) implements RunEvent {}

  /** The run has freed everything, and nothing follows. */
  record RunClosed() implements RunEvent {}
}
