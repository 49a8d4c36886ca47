package dev.goose.internal.run;

import dev.goose.annotations.Outcome;
import dev.goose.internal.events.AttemptSpans;
import dev.goose.internal.events.RunClock;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.events.Total;
import dev.goose.internal.program.Cull;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.store.ValueStore;
import dev.goose.report.Report;
import dev.goose.report.StorageReport;
import dev.goose.report.Timeline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a run's events add up to, for its report and its explanation. It does not grow with the
 * number of passes. Thread-safe.
 */
final class RunRecord implements Consumer<RunEvent> {
  private static final int MOST_PLANNERS = 20;
  private static final int MOST_LOGGED = 1_000;

  /** A failure takes a kilobyte or two, and a loop may tolerate one in every round. */
  private static final long MOST_FAILURES = Runtime.getRuntime().maxMemory() / 20_000;

  /** What a lazy value said of its work, and how many more of the same kind there were. */
  private record Paragraph(String text, long alike) {}

  private final Program program;
  private final RunClock clock;
  private final ValueStore values;
  private final PlanRecord plans;
  private final Deque<PassPlanner> planners = new ArrayDeque<>();
  private final Map<TaskId, Total> totals = new HashMap<>();
  private final Map<String, Total> operations = new LinkedHashMap<>();
  private final Map<String, Double> charges = new LinkedHashMap<>();
  private final Map<String, Paragraph> paragraphs = new LinkedHashMap<>();
  private final Map<String, StorageReport> storageByWorker = new LinkedHashMap<>();
  private final List<AttemptSpans> spans = new ArrayList<>();

  /** By task and keys, since a request that starts again meets the same failures again. */
  private final Map<List<?>, Outcome.Failure<?>> tolerated = new LinkedHashMap<>();

  /** Those of them that the latest request has met. */
  private final Map<List<?>, Outcome.Failure<?>> ofRequest = new LinkedHashMap<>();

  private boolean timelineIsFull;
  private long unexplained;
  private long unlistedFailures;
  private double predictedSeconds;

  RunRecord(Program program, RunClock clock, ValueStore values) {
    this.program = program;
    this.clock = clock;
    this.values = values;
    plans = new PlanRecord(program);
  }

  synchronized void started(PassPlanner pass) {
    if (planners.size() == MOST_PLANNERS) {
      planners.removeFirst();
    }
    planners.add(pass);
    pass.recordIn(plans);
  }

  @Override
  public synchronized void accept(RunEvent event) {
    if (event instanceof RunEvent.AttemptsMeasured measured) {
      measured.times().forEach((task, time) -> totals.merge(task, time, Total::plus));
      if (!timelineIsFull && measured.spans().size() > 0) {
        spans.add(measured.spans());
      }
    } else if (event instanceof RunEvent.FailureTolerated failed) {
      Outcome.Failure<?> failure = failed.failure();
      if (tolerated.size() < MOST_FAILURES) {
        tolerated.putIfAbsent(keyOf(failure), failure);
      } else {
        unlistedFailures++;
      }
      if (ofRequest.size() < MOST_FAILURES) {
        ofRequest.putIfAbsent(keyOf(failure), failure);
      }
    } else if (event instanceof RunEvent.StorageUsed used) {
      storageByWorker.put(used.address(), used.storage());
    } else if (event instanceof RunEvent.OperationTimed timed) {
      operations.merge(timed.operation(), new Total(1, timed.seconds()), Total::plus);
    } else if (event instanceof RunEvent.TaskCharged charged) {
      charges.merge(charged.task(), charged.seconds(), Double::sum);
    } else if (event instanceof RunEvent.WorkExplained explained) {
      explain(explained.kind(), explained.text());
    } else if (event instanceof RunEvent.PassEnded) {
      predictedSeconds += planners.getLast().predictedSeconds();
      timelineIsFull |= spans.stream().mapToLong(AttemptSpans::size).sum() >= Timeline.MOST_SPANS;
    }
  }

  synchronized void startRequest() {
    ofRequest.clear();
  }

  /** Returns whether a step's task has been called. */
  synchronized boolean hasRun(Step step) {
    return step.operation() instanceof Operation.Call call && totals.containsKey(call.task());
  }

  /**
   * Returns the failures that have made some ports fail: those known, and the others of the latest
   * request, less those that only readers of outcomes take.
   */
  synchronized List<Outcome.Failure<?>> failuresBehind(
      BitSet ports, List<Outcome.Failure<?>> known) {
    // No outcome takes a failure that has reached a step without keys.
    BitSet ends = (BitSet) ports.clone();
    Cull.of(program, ports, new BitSet()).steps().stream()
        .mapToObj(program.steps()::get)
        .filter(step -> step.space().isRoot())
        .forEach(step -> ends.set(step.writes().get(0).index()));
    BitSet reaching =
        Cull.of(
                program,
                ends,
                new BitSet(),
                step -> step.reads().subList(step.absorbsFailureOf(0) ? 1 : 0, step.reads().size()))
            .steps();
    Set<String> absorbed = new HashSet<>();
    program.steps().stream()
        .filter(step -> !step.space().isRoot())
        .forEach(step -> absorbed.add(step.name()));
    reaching.stream().forEach(step -> absorbed.remove(program.steps().get(step).name()));
    Map<List<?>, Outcome.Failure<?>> all = new LinkedHashMap<>(ofRequest);
    all.values().removeIf(failure -> absorbed.contains(failure.task()));
    known.forEach(failure -> all.putIfAbsent(keyOf(failure), failure));
    return List.copyOf(all.values());
  }

  /** Notes that the caller is told of some failures, which were only put off. */
  synchronized void thrown(List<Outcome.Failure<?>> failures) {
    failures.forEach(failure -> tolerated.remove(keyOf(failure)));
  }

  private static List<?> keyOf(Outcome.Failure<?> failure) {
    return Arrays.asList(failure.task(), failure.keys());
  }

  /** Logs the failures that outcomes took, which would otherwise pass unseen. */
  synchronized void warnOfToleratedFailures() {
    if (!tolerated.isEmpty()) {
      String first = tolerated.values().iterator().next().toString();
      Engine.LOG.log(
          System.Logger.Level.WARNING,
          "The run of %s went on after %s %s, taken as an Outcome. The first: %s"
              .formatted(
                  program.name(),
                  tolerated.size() + unlistedFailures,
                  tolerated.size() == 1 ? "failure" : "failures",
                  first.length() > MOST_LOGGED ? first.substring(0, MOST_LOGGED) + "..." : first));
    }
  }

  /** Returns the planners of the latest passes, the one that is running included. */
  synchronized List<PassPlanner> planners() {
    return List.copyOf(planners);
  }

  /** Returns what lazy values have said of their work. */
  synchronized String lazyWorkText() {
    StringBuilder text = new StringBuilder();
    for (Paragraph paragraph : paragraphs.values()) {
      text.append("%s%n".formatted(paragraph.text()));
      if (paragraph.alike() > 0) {
        text.append("  ... and %s more like this%n".formatted(paragraph.alike()));
      }
    }
    return text + (unexplained == 0 ? "" : "... and %s more%n".formatted(unexplained));
  }

  Report report(Map<Step, String> cached) {
    double end = clock.seconds();
    List<StorageReport> parts = new ArrayList<>(List.of(values.usage(end)));
    synchronized (this) {
      parts.addAll(storageByWorker.values());
      return new RunReport(
          program,
          withCharges(),
          Total.entries(operations, name -> name),
          List.copyOf(spans),
          List.copyOf(tolerated.values()),
          end,
          predictedSeconds,
          new StorageReport(
              parts.stream().flatMap(part -> part.files().stream()).toList(),
              parts.stream().flatMap(part -> part.heaps().stream()).toList(),
              end,
              parts.stream().anyMatch(StorageReport::passedBudget)),
          cached,
          plans.snapshot());
    }
  }

  private void explain(String kind, @Nullable String text) {
    Paragraph first = paragraphs.get(kind);
    if (first != null) {
      paragraphs.put(kind, new Paragraph(first.text(), first.alike() + 1));
    } else if (text != null) {
      paragraphs.put(kind, new Paragraph(text, 0));
    } else {
      unexplained++;
    }
  }

  /** Returns the totals with the work of lazy values, which an input may also have defined. */
  private Map<TaskId, Total> withCharges() {
    Map<TaskId, Total> all = new HashMap<>(totals);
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
