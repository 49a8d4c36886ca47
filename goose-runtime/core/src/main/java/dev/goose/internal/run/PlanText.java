package dev.goose.internal.run;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.program.Axis;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.stage.Schedule;
import dev.goose.internal.stage.Window;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Writes a pass as text: what it culled, where its costs came from, its tasks and its jobs. */
final class PlanText {
  private static final int MOST_LINES = 60;
  private static final int MOST_IN_A_LINE = 12;

  private final PassPlanner pass;
  private final CulledProgram culled;
  private final StringBuilder text = new StringBuilder();

  private PlanText(PassPlanner pass) {
    this.pass = pass;
    culled = pass.requestPlan.culled;
  }

  /** Writes some passes, and then what the cache held for each of its tasks. */
  static String of(List<PassPlanner> passes, Map<Step, String> cached) {
    PlanText cache = new PlanText(passes.get(0));
    if (!cached.isEmpty()) {
      cache.line("Cache:");
      List<Step> steps =
          cached.keySet().stream().sorted(Comparator.comparingInt(Step::index)).toList();
      cache.lines("  ", steps, step -> step.name() + ": " + cached.get(step));
    }
    return passes.stream()
            .map(pass -> new PlanText(pass).write())
            .collect(joining(System.lineSeparator()))
        + cache.text;
  }

  private String write() {
    line("Plan of " + culled.program().name() + " for " + names(pass.requestPlan.request.wanted()));
    costs();
    omissions();
    line("Before optimisation:");
    lines("  ", culled.steps().stream().filter(PlanText::isCall).toList(), this::signature);
    line("After optimisation:");
    lines("  ", culled.templates(), this::stage);
    return text.toString();
  }

  private void costs() {
    long known =
        culled.tasks().stream().filter(task -> !Double.isNaN(pass.typicalSeconds(task))).count();
    line(
        known == 0
            ? "Costs: none known yet, so chains are fused and run depth first"
            : "Costs: %s for %s of %s"
                .formatted(pass.costSource(), known, count(culled.tasks().size(), "task")));
  }

  private void omissions() {
    BitSet run = new BitSet();
    culled.steps().forEach(step -> run.set(step.index()));
    BitSet held = pass.requestPlan.request.held();
    List<String> omitted =
        culled.program().steps().stream()
            .filter(step -> isCall(step) && !run.get(step.index()))
            .filter(step -> step.writes().stream().noneMatch(port -> held.get(port.index())))
            .map(Step::name)
            .toList();
    line("Culled: " + some(omitted, ", "));
    if (!held.isEmpty()) {
      line("Kept from earlier: " + names(held));
    }
    BitSet later = (BitSet) pass.requestPlan.kept.clone();
    later.andNot(pass.requestPlan.request.expected());
    if (!shown(later).isEmpty()) {
      line("Kept for later: " + names(later));
    }
  }

  private String signature(Step step) {
    String axes =
        step.order().isEmpty() ? "" : step.order().stream().map(Axis::name).toList().toString();
    List<String> reads =
        culled.reads(step).isEmpty() ? List.of() : step.inputs().stream().map(Port::name).toList();
    List<String> guard = culled.guards().of(step).stream().map(Port::name).distinct().toList();
    TaskId task = ((Operation.Call) step.operation()).task();
    double seconds = pass.typicalSeconds(task);
    return step.name()
        + axes
        + "("
        + (reads.isEmpty() ? "" : some(reads, ", "))
        + (step.policy().needs().waits() ? ") waits" : ")")
        + step.ownConditions().stream().map(condition -> " " + condition.name()).collect(joining())
        + (guard.isEmpty() ? "" : ", needed only " + some(guard, ", "))
        + (Double.isNaN(seconds) ? "" : "  " + Quantities.formatSeconds(seconds));
  }

  private String stage(StageTemplate template) {
    PassPlanner.Planned planned = pass.planned(template);
    PlannedStage plan = planned == null ? pass.preview(template) : planned.first();
    Schedule schedule = plan.schedule();
    String axes = template.space().axes().stream().map(Axis::name).collect(joining(" x "));
    StringBuilder title = new StringBuilder();
    if (template.space().isRoot()) {
      title.append("once");
    } else if (template.space().isLoop()) {
      title.append("for each round of ").append(axes, 0, axes.lastIndexOf('/'));
    } else if (planned == null) {
      title.append("for each of ").append(axes).append(", planned when its keys arrive");
    } else {
      Window window = plan.window();
      title.append("for ");
      if (window.width() < window.cells()) {
        title.append(String.format(Locale.ROOT, "the first %,d of ", window.width()));
      }
      title.append(count(window.cells(), "key")).append(" of ").append(axes);
      title.append(
          planned.times() > 1 ? ", the first of " + planned.times() + " such fan-outs" : "");
    }
    title
        .append(": ")
        .append(count(schedule.calls(), "task"))
        .append(" in ")
        .append(count(schedule.jobs(), "job"));
    if (!Double.isNaN(plan.predictedSeconds())) {
      title.append(", predicted ").append(Quantities.formatSeconds(plan.predictedSeconds()));
    }
    Map<String, Integer> shapes = new LinkedHashMap<>();
    for (int job = 0; job < schedule.jobs(); job++) {
      shapes.merge(job(schedule.steps(job)), 1, Integer::sum);
    }
    List<String> jobs = new ArrayList<>();
    shapes.forEach((shape, count) -> jobs.add(count(count, "job") + ": " + shape));
    String indent = System.lineSeparator() + "    ";
    return title + indent + some(jobs, indent);
  }

  /** Returns a job's steps in running order, or how many it has of each if any comes twice. */
  private static String job(List<Step> steps) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    steps.forEach(step -> counts.merge(step.name(), 1, Integer::sum));
    if (counts.size() == steps.size()) {
      return some(counts.keySet(), " > ");
    }
    List<String> counted = new ArrayList<>();
    counts.forEach((name, count) -> counted.add(count + " x " + name));
    return some(counted, ", ");
  }

  private String names(BitSet ports) {
    return some(shown(ports), ", ");
  }

  private List<String> shown(BitSet ports) {
    return ports.stream()
        .mapToObj(culled.program().ports()::get)
        .filter(port -> !(port.step().operation() instanceof Operation.TakeKeys))
        .map(Port::name)
        .toList();
  }

  private <T> void lines(String indent, List<T> items, Function<T, String> describe) {
    items.stream().limit(MOST_LINES).forEach(item -> line(indent + describe.apply(item)));
    if (items.size() > MOST_LINES) {
      line(indent + more(items.size() - MOST_LINES));
    }
  }

  private void line(String line) {
    text.append(line).append(System.lineSeparator());
  }

  private static boolean isCall(Step step) {
    return step.operation() instanceof Operation.Call;
  }

  private static String some(Collection<String> items, String separator) {
    if (items.isEmpty()) {
      return "nothing";
    }
    String first = items.stream().limit(MOST_IN_A_LINE).collect(joining(separator));
    return items.size() > MOST_IN_A_LINE
        ? first + separator + more(items.size() - MOST_IN_A_LINE)
        : first;
  }

  private static String more(int count) {
    return String.format(Locale.ROOT, "... and %,d more", count);
  }

  private static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
