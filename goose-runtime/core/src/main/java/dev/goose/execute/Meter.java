package dev.goose.execute;

import dev.goose.program.Task;
import dev.goose.report.Timeline;
import dev.goose.storage.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The tallies of one thread in one pass, so that measuring takes no lock. */
final class Meter {
  private final String worker;
  private final String thread;
  private final List<Span> spans = new ArrayList<>();
  private final @Nullable Tally[] byTask;
  private final ToDoubleFunction<Task> typicalSeconds;

  // Read by other threads only to show progress, where a stale figure does no harm.
  private long done;

  Meter(String worker, String thread, int tasks, ToDoubleFunction<Task> typicalSeconds) {
    this.worker = worker;
    this.thread = thread;
    byTask = new Tally[tasks];
    this.typicalSeconds = typicalSeconds;
  }

  Tally tally(Task task) {
    Tally tally = byTask[task.index()];
    if (tally == null) {
      tally = new Tally(task, typicalSeconds.applyAsDouble(task));
      byTask[task.index()] = tally;
    }
    return tally;
  }

  List<Tally> tallies() {
    List<Tally> tallies = new ArrayList<>();
    for (Tally tally : byTask) {
      if (tally != null) {
        tallies.add(tally);
      }
    }
    return tallies;
  }

  void span(Stopwatch watch, Invocation in, double predictedSeconds, boolean failed) {
    if (spans.size() < Timeline.MOST_SPANS
        && watch instanceof Stopwatch.Wall wall
        && wall.start() != 0) {
      add(
          new Span(
              in.task(),
              Labels.of(in.keys()),
              worker,
              thread,
              wall.start(),
              wall.nanos(),
              predictedSeconds,
              failed));
    }
  }

  /** Returns a copy, since a thread that a pass has given up on may yet add to them. */
  synchronized List<Span> spans() {
    return List.copyOf(spans);
  }

  private synchronized void add(Span span) {
    spans.add(span);
  }

  void countDone() {
    done++;
  }

  long done() {
    return done;
  }
}
