package dev.goose.internal.execute;

import dev.goose.graph.Needs;
import dev.goose.history.Execution;
import dev.goose.internal.events.AttemptSpans;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.events.Total;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.TaskId;
import dev.goose.report.Timeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pass keeps for one of the batches that run at once. One thread has it at a time, so
 * measuring and checking take no lock.
 */
final class RunnerState {
  /**
   * Measuring a call takes longer the more are measured at once, and this many are a fair sample.
   */
  private static final int MOST_MEASURED_WAITS = Needs.WAITS_AT_ONCE;

  final ArgumentGuard guard;
  final CallMemory memory;

  /** The batch that it is running, if any. Other threads read this. */
  volatile @Nullable Batch batch;

  private final PassContext context;
  private final int index;
  private final AttemptSpans spans;
  private final @Nullable TaskMetrics[] metrics;
  private int spansLeft = Timeline.MOST_SPANS;

  // Read by other threads only to show progress, where a stale figure does no harm.
  private long settledCalls;

  RunnerState(PassContext context, int index) {
    this.context = context;
    this.index = index;
    RunContext run = context.run;
    guard = new ArgumentGuard(context, run.runningCalls.ofRunner(index));
    memory = new CallMemory(context);
    spans = new AttemptSpans(run.scratch().worker(), "thread-" + (index + 1), run.clock().origin());
    metrics = new TaskMetrics[context.program.tasks().size()];
  }

  TaskMetrics metricsOf(Operation.Call call) {
    TaskId task = call.task();
    TaskMetrics own = metrics[task.index()];
    if (own == null) {
      boolean waits = call.policy().needs().waits();
      own =
          new TaskMetrics(
              task,
              context.typical().seconds()[task.index()],
              context.memoryOf(task, waits),
              waits,
              !waits || index < MOST_MEASURED_WAITS);
      metrics[task.index()] = own;
    }
    return own;
  }

  void addSpan(Stopwatch watch, Attempt in, double predictedSeconds, boolean failed) {
    if (spansLeft > 0 && watch instanceof Stopwatch.Wall wall && wall.start() != 0) {
      spansLeft--;
      spans.add(in.step, in.keys(), wall.start(), wall.nanos(), predictedSeconds, failed);
    }
  }

  /** Returns its thread if that is inside the user's code. */
  @Nullable Thread threadInCall() {
    Batch running = batch;
    return running == null ? null : running.threadInCall();
  }

  void countSettled() {
    settledCalls++;
  }

  long settledCalls() {
    return settledCalls;
  }

  RunEvent measurements() {
    Map<TaskId, Total> times = new HashMap<>();
    List<Execution> executions = new ArrayList<>();
    for (TaskMetrics task : metrics) {
      if (task != null && task.calls() > 0) {
        times.put(task.task(), new Total(task.calls(), task.seconds(), task.waitedSeconds()));
        task.addTo(executions);
      }
    }
    return new RunEvent.AttemptsMeasured(times, executions, spans.copy());
  }
}
