package dev.goose.internal.execute;

import java.util.List;

/**
 * One timed attempt, on the clock of {@link System#nanoTime}.
 *
 * @param predictedSeconds what the plan allowed for it, or NaN
 */
public record AttemptSpan(
    String task,
    List<String> keys,
    String worker,
    String thread,
    long start,
    long nanos,
    double predictedSeconds,
    boolean failed) {
  /** Returns this on a clock that reads some nanoseconds more. */
  AttemptSpan shifted(long by) {
    return new AttemptSpan(task, keys, worker, thread, start + by, nanos, predictedSeconds, failed);
  }
}
