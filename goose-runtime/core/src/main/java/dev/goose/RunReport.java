package dev.goose;

import dev.goose.annotations.Outcome;
import dev.goose.execute.Tally;
import dev.goose.graph.Graph;
import dev.goose.program.Program;
import dev.goose.program.Step;
import dev.goose.program.Task;
import dev.goose.report.Profile;
import dev.goose.report.Report;
import dev.goose.report.StorageReport;
import dev.goose.report.Timeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds up the passes that a run has finished. */
record RunReport(
    Program program,
    List<Ledger.Entry> passes,
    List<Profile.Entry> operations,
    double seconds,
    StorageReport storage,
    Map<Step, String> cached)
    implements Report {

  private record Total(long calls, double seconds) {
    Total plus(Total other) {
      return new Total(calls + other.calls, seconds + other.seconds);
    }
  }

  @Override
  public String pipeline() {
    return program.name();
  }

  @Override
  public double predictedSeconds() {
    return passes.stream().mapToDouble(pass -> pass.planner().predictedSeconds()).sum();
  }

  @Override
  public Profile profile() {
    Map<Task, Total> totals = totals();
    double all = totals.values().stream().mapToDouble(Total::seconds).sum();
    List<Profile.Entry> entries = new ArrayList<>();
    for (Task task : program.tasks()) {
      Total total = totals.get(task);
      if (total != null) {
        double share = all == 0 ? 0 : total.seconds() / all;
        entries.add(new Profile.Entry(nameOf(task), total.calls(), total.seconds(), share));
      }
    }
    return new Profile(entries, operations);
  }

  @Override
  public List<Outcome.Failure<?>> tolerated() {
    return passes.stream().flatMap(pass -> pass.tolerated().stream()).toList();
  }

  @Override
  public Timeline timeline() {
    List<Timeline.Span> spans =
        passes.stream()
            .flatMap(Ledger.Entry::spans)
            .sorted(Comparator.comparingDouble(Timeline.Span::start))
            .limit(Timeline.MOST_SPANS)
            .toList();
    return new Timeline(
        spans, totals().values().stream().mapToLong(Total::calls).sum() - spans.size());
  }

  @Override
  public Graph graph() {
    Map<Task, Total> totals = totals();
    return TaskDiagram.of(
        program,
        task -> {
          Total total = totals.get(task);
          return total == null ? Double.NaN : total.seconds() / total.calls();
        },
        cached);
  }

  @Override
  public String toString() {
    return "Report of " + pipeline();
  }

  private Map<Task, Total> totals() {
    Map<Task, Total> totals = new HashMap<>();
    for (Ledger.Entry pass : passes) {
      for (Tally tally : pass.tallies()) {
        if (tally.calls() > 0) {
          totals.merge(tally.task(), new Total(tally.calls(), tally.seconds()), Total::plus);
        }
      }
    }
    return totals;
  }

  /** Returns a task's name, after that of its pipeline if that is a sub-pipeline. */
  private String nameOf(Task task) {
    String qualified = task.qualifiedName();
    int dot = qualified.length() - task.name().length() - 1;
    boolean own = dot == program.name().length() && qualified.startsWith(program.name());
    return own ? task.name() : qualified.substring(qualified.lastIndexOf('.', dot - 1) + 1);
  }
}
