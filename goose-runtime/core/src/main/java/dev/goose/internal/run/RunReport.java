package dev.goose.internal.run;

import dev.goose.annotations.Outcome;
import dev.goose.graph.Graph;
import dev.goose.internal.events.AttemptSpans;
import dev.goose.internal.events.Total;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.report.Profile;
import dev.goose.report.Report;
import dev.goose.report.StorageReport;
import dev.goose.report.Timeline;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the passes that a run has finished add up to. */
record RunReport(
    Program program,
    Map<TaskId, Total> totals,
    List<Profile.Entry> operations,
    List<AttemptSpans> attempts,
    List<Outcome.Failure<?>> tolerated,
    double seconds,
    double predictedSeconds,
    StorageReport storage,
    Map<Step, String> cached,
    Supplier<Graph> plans)
    implements Report {

  @Override
  public String pipeline() {
    return program.name();
  }

  @Override
  public Profile profile() {
    return new Profile(Total.entries(totals, this::nameOf), operations);
  }

  @Override
  public Timeline timeline() {
    Function<Step, String> task = step -> nameOf(((Operation.Call) step.operation()).task());
    List<Timeline.Span> spans =
        attempts.stream()
            .flatMap(slot -> slot.toTimeline(program, task).stream())
            .sorted(Comparator.comparingDouble(Timeline.Span::start))
            .limit(Timeline.MOST_SPANS)
            .toList();
    return new Timeline(
        spans, totals.values().stream().mapToLong(Total::calls).sum() - spans.size());
  }

  @Override
  public Graph graph() {
    return TaskDiagram.of(
        program,
        task -> {
          Total total = totals.get(task);
          return total == null || total.calls() == 0 ? Double.NaN : total.seconds() / total.calls();
        },
        cached);
  }

  @Override
  public Graph plan() {
    return plans.get();
  }

  @Override
  public String toString() {
    return "Report of " + pipeline();
  }

  /** Returns a task's name, after that of its pipeline if that is a sub-pipeline. */
  private String nameOf(TaskId task) {
    String qualified = task.qualifiedName();
    int dot = qualified.length() - task.name().length() - 1;
    boolean own = dot == program.name().length() && qualified.startsWith(program.name());
    return own ? task.name() : qualified.substring(qualified.lastIndexOf('.', dot - 1) + 1);
  }
}
