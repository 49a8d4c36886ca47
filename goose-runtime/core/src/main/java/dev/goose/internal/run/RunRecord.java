package dev.goose.internal.run;

import dev.goose.annotations.Outcome;
import dev.goose.internal.execute.AttemptSpan;
import dev.goose.internal.execute.TaskMetrics;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.report.Report;
import dev.goose.report.StorageReport;
import dev.goose.report.Timeline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a run's passes add up to, and its clock, which stands still between them. It does not grow
 * with their number. Thread-safe.
 */
public final class RunRecord {
  private static final int MOST_PLANNERS = 20;
  private static final int MOST_LOGGED = 1_000;

  /**
   * The attempts of one pass.
   *
   * @param origin what {@link System#nanoTime} would have read when the run began, had it not
   *     paused
   */
  record Attempts(long origin, List<AttemptSpan> timed) {
    /** Returns the spans, given the name of each step's task. */
    Stream<Timeline.Span> spans(Map<String, String> tasks) {
      return timed.stream()
          .map(
              span ->
                  new Timeline.Span(
                      tasks.getOrDefault(span.task(), span.task()),
                      span.keys(),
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
  private final PlanRecord plans;
  private final Deque<PassPlanner> planners = new ArrayDeque<>();
  private final Map<TaskId, Total> totals = new HashMap<>();
  private final List<Attempts> attempts = new ArrayList<>();

  /** By task and keys, since a request that starts again meets the same failures again. */
  private final Map<List<?>, Outcome.Failure<?>> tolerated = new LinkedHashMap<>();

  private int spans;
  private double predictedSeconds;
  private boolean running;
  private long nanosSoFar;
  private long origin;

  public RunRecord(Program program, RunJournal journal) {
    this.journal = journal;
    this.program = program;
    plans = new PlanRecord(program);
  }

  public synchronized void started(PassPlanner pass) {
    if (planners.size() == MOST_PLANNERS) {
      planners.removeFirst();
    }
    planners.add(pass);
    pass.recordIn(plans);
    running = true;
    origin = System.nanoTime() - nanosSoFar;
  }

  public synchronized void ended(
      List<TaskMetrics> tallies, List<AttemptSpan> timed, List<Outcome.Failure<?>> failures) {
    running = false;
    nanosSoFar = System.nanoTime() - origin;
    predictedSeconds += planners.getLast().predictedSeconds();
    failures.forEach(
        failure -> tolerated.putIfAbsent(Arrays.asList(failure.task(), failure.keys()), failure));
    for (TaskMetrics tally : tallies) {
      if (tally.calls() > 0) {
        totals.merge(tally.task(), new Total(tally.calls(), tally.seconds()), Total::plus);
      }
    }
    if (spans < Timeline.MOST_SPANS && !timed.isEmpty()) {
      attempts.add(new Attempts(origin, timed));
      spans += timed.size();
    }
  }

  /** Logs the failures that outcomes took, which would otherwise pass unseen. */
  public synchronized void warnOfToleratedFailures() {
    if (!tolerated.isEmpty()) {
      String first = tolerated.values().iterator().next().toString();
      Engine.log().log(
          System.Logger.Level.WARNING,
          "The run of %s went on after %s %s, taken as an Outcome. The first: %s"
              .formatted(
                  program.name(),
                  tolerated.size(),
                  tolerated.size() == 1 ? "failure" : "failures",
                  first.length() > MOST_LOGGED ? first.substring(0, MOST_LOGGED) + "..." : first));
    }
  }

  /** Returns the seconds that the run has spent running. */
  public synchronized double now() {
    return (running ? System.nanoTime() - origin : nanosSoFar) / 1e9;
  }

  /** Returns the planners of the latest passes, the one that is running included. */
  public synchronized List<PassPlanner> planners() {
    return List.copyOf(planners);
  }

  public Report report(ScratchSpace scratch, Map<Step, String> cached) {
    double end = now();
    var storage = new StorageReport(scratch.files(end), end, scratch.passedBudget());
    synchronized (this) {
      return new RunReport(
          program,
          withCharges(),
          journal.operations(),
          List.copyOf(attempts),
          List.copyOf(tolerated.values()),
          end,
          predictedSeconds,
          storage,
          cached,
          plans.snapshot());
    }
  }

  /** Returns the totals with the work of lazy values, which an input may also have defined. */
  private Map<TaskId, Total> withCharges() {
    Map<TaskId, Total> all = new HashMap<>(totals);
    Map<String, Double> charges = journal.charges();
    if (!charges.isEmpty()) {
      Map<String, TaskId> byName = new HashMap<>();
      program.tasks().forEach(task -> byName.put(task.qualifiedName(), task));
      charges.forEach(
          (name, seconds) -> {
            TaskId input = new TaskId(-1, name.substring(name.lastIndexOf('.') + 1), name);
            all.merge(byName.getOrDefault(name, input), new Total(0, seconds), Total::plus);
          });
    }
    return all;
  }
}
