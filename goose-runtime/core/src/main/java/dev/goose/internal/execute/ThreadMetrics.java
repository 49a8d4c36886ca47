package dev.goose.internal.execute;

import dev.goose.internal.program.TaskId;
import dev.goose.internal.storage.KeyLabels;
import dev.goose.report.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The tallies of one thread in one pass, so that measuring takes no lock. */
final class ThreadMetrics {
  private final String worker;
  private final String thread;
  private final List<AttemptSpan> spans = new ArrayList<>();
  private final @Nullable TaskMetrics[] byTask;
  private final ToDoubleFunction<TaskId> typicalSeconds;

  // Read by other threads only to show progress, where a stale figure does no harm.
  private long done;

  ThreadMetrics(String worker, String thread, int tasks, ToDoubleFunction<TaskId> typicalSeconds) {
    this.worker = worker;
    this.thread = thread;
    byTask = new TaskMetrics[tasks];
    this.typicalSeconds = typicalSeconds;
  }

  TaskMetrics tally(TaskId task) {
    TaskMetrics tally = byTask[task.index()];
    if (tally == null) {
      tally = new TaskMetrics(task, typicalSeconds.applyAsDouble(task));
      byTask[task.index()] = tally;
    }
    return tally;
  }

  List<TaskMetrics> tallies() {
    List<TaskMetrics> tallies = new ArrayList<>();
    for (TaskMetrics tally : byTask) {
      if (tally != null) {
        tallies.add(tally);
      }
    }
    return tallies;
  }

  void span(Stopwatch watch, Attempt in, double predictedSeconds, boolean failed) {
    if (spans.size() < Timeline.MOST_SPANS
        && watch instanceof Stopwatch.Wall wall
        && wall.start() != 0) {
      add(
          new AttemptSpan(
              in.task(),
              KeyLabels.of(in.keys()),
              worker,
              thread,
              wall.start(),
              wall.nanos(),
              predictedSeconds,
              failed));
    }
  }

  /** Returns a copy, since a thread that a pass has given up on may yet add to them. */
  synchronized List<AttemptSpan> spans() {
    return List.copyOf(spans);
  }

  private synchronized void add(AttemptSpan span) {
    spans.add(span);
  }

  void countDone() {
    done++;
  }

  long done() {
    return done;
  }
}
