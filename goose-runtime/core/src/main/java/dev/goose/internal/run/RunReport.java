package dev.goose.internal.run;

import dev.goose.annotations.Outcome;
import dev.goose.graph.Graph;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.report.Profile;
import dev.goose.report.Report;
import dev.goose.report.StorageReport;
import dev.goose.report.Timeline;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What the passes that a run has finished add up to. */
record RunReport(
    Program program,
    Map<TaskId, Total> totals,
    List<Profile.Entry> operations,
    List<RunRecord.Attempts> passes,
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
    Map<String, String> tasks = new HashMap<>();
    for (Step step : program.steps()) {
      if (step.operation() instanceof Operation.Call call) {
        tasks.computeIfAbsent(step.name(), name -> nameOf(call.task()));
      }
    }
    List<Timeline.Span> spans =
        passes.stream()
            .flatMap(pass -> pass.spans(tasks))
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
