package dev.goose;

import dev.goose.annotations.Outcome;
import dev.goose.execute.Span;
import dev.goose.execute.Tally;
import dev.goose.program.Program;
import dev.goose.program.Step;
import dev.goose.report.Report;
import dev.goose.report.StorageReport;
import dev.goose.report.Timeline;
import dev.goose.storage.ScratchSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A run's passes, and its clock, which stands still between them. Thread-safe. */
final class Ledger {
  /**
   * A pass that has ended.
   *
   * @param origin what {@link System#nanoTime} would have read when the run began, had it not
   *     paused
   */
  record Entry(
      PassPlanner planner,
      long origin,
      List<Tally> tallies,
      List<Span> attempts,
      List<Outcome.Failure<?>> tolerated) {
    Stream<Timeline.Span> spans() {
      return attempts.stream()
          .map(
              span ->
                  new Timeline.Span(
                      span.task(),
                      span.keys().stream().map(String::valueOf).toList(),
                      span.worker(),
                      span.thread(),
                      (span.start() - origin) / 1e9,
                      (span.start() + span.nanos() - origin) / 1e9,
                      span.predictedSeconds(),
                      span.failed()));
    }
  }

  private final Program program;
  private final RunJournal journal;
  private final List<PassPlanner> planners = new ArrayList<>();
  private final List<Entry> ended = new ArrayList<>();
  private long nanosSoFar;
  private long origin;

  Ledger(Program program, RunJournal journal) {
    this.journal = journal;
    this.program = program;
  }

  synchronized void started(PassPlanner pass) {
    planners.add(pass);
    origin = System.nanoTime() - nanosSoFar;
  }

  synchronized void ended(
      List<Tally> tallies, List<Span> attempts, List<Outcome.Failure<?>> tolerated) {
    nanosSoFar = System.nanoTime() - origin;
    ended.add(new Entry(planners.get(ended.size()), origin, tallies, attempts, tolerated));
  }

  /** Returns the seconds that the run has spent running. */
  synchronized double now() {
    return (planners.size() > ended.size() ? System.nanoTime() - origin : nanosSoFar) / 1e9;
  }

  /** Returns the planner of each pass, the one that is running included. */
  synchronized List<PassPlanner> planners() {
    return List.copyOf(planners);
  }

  Report report(ScratchSpace scratch, Map<Step, String> cached) {
    double end = now();
    var storage = new StorageReport(scratch.files(end), end, scratch.passedBudget());
    synchronized (this) {
      return new RunReport(program, List.copyOf(ended), journal.operations(), end, storage, cached);
    }
  }
}
