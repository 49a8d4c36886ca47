package dev.goose.internal.program;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one pass over a program does: which steps, in which stages, and what it leaves behind. */
public final class CulledProgram {
  /**
   * What a pass does in one space.
   *
   * @param supplied the constants, keys and starts of rounds, which the scheduler supplies itself
   * @param gathers the steps of the parent space, or of a factor, that gather from this one
   * @param imports the ports outside this space that it, or a space inside it, reads
   * @param factors the spaces beside this one that it reads or is gathered into, as a cross product
   *     may be
   * @param children the spaces directly inside this one that have work
   */
  public record Work(
      List<StageTemplate> templates,
      List<Step> supplied,
      List<Step> gathers,
      Set<Port> imports,
      Set<Space> factors,
      Set<Space> children) {
    Work() {
      this(
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new LinkedHashSet<>(),
          new LinkedHashSet<>(),
          new LinkedHashSet<>());
    }
  }

  private record TemplateKey(Space space, int wave, int cycle) {}

  private final Program program;
  private final BitSet retained;
  private final CachedSteps cachedSteps;
  private final Guards guards;
  private final List<Step> steps;
  private final Map<TemplateKey, StageTemplate> templatesByKey = new HashMap<>();
  private final List<Work> work = new ArrayList<>();
  private final List<StageTemplate> templates = new ArrayList<>();
  private final Set<TaskId> tasks = new LinkedHashSet<>();
  private final Waves waves;
  private final BitSet shared = new BitSet();
  private final BitSet readOutsideGathers = new BitSet();
  private final BitSet critical = new BitSet();
  private final BitSet retaining = new BitSet();
  private boolean hasWaitingTasks;

  /**
   * Lays out a pass.
   *
   * @param needed the steps to do, by index
   * @param retained the ports whose values outlive the pass, by index
   */
  public CulledProgram(
      Program program, BitSet needed, BitSet retained, CachedSteps cachedSteps, Guards guards) {
    this.guards = guards;
    this.cachedSteps = cachedSteps;
    this.program = program;
    this.retained = retained;

    program.spaces().forEach(space -> work.add(new Work()));
    waves =
        new Waves(
            program, needed, this::reads, !cachedSteps.waits().isEmpty() || !guards.isEmpty());
    steps = waves.steps();
    steps.forEach(this::add);
    retained.stream().forEach(port -> markRetaining(program.ports().get(port).space()));
    if (program.fansOut()) {
      for (int i = steps.size() - 1; i >= 0; i--) {
        traceBack(steps.get(i));
      }
    }
    for (Work each : work) {
      each.templates().sort(Comparator.comparingInt(StageTemplate::wave));
      templates.addAll(each.templates());
    }
    templates.sort(Comparator.comparingInt(StageTemplate::wave));
    templates.forEach(template -> tasks.addAll(template.tasks()));
  }

  /** Returns the program that this is a pass over. */
  public Program program() {
    return program;
  }

  /** Returns the steps to do, in order. */
  public List<Step> steps() {
    return steps;
  }

  /** Returns the user's tasks that those steps call. */
  public Set<TaskId> tasks() {
    return tasks;
  }

  /** Returns what a step reads in this pass. */
  public List<Port> reads(Step step) {
    return cachedSteps.reads(step, guards);
  }

  /** Returns whether any task holds no core. */
  public boolean hasWaitingTasks() {
    return hasWaitingTasks;
  }

  /** Returns what keeps steps from running that only skipped ones need. */
  public Guards guards() {
    return guards;
  }

  /** Returns the template of every stage, by wave. */
  public List<StageTemplate> templates() {
    return templates;
  }

  /** Returns what there is to do in a space. */
  public Work in(Space space) {
    return work.get(space.index());
  }

  /** Returns whether the values of the port at an index outlive the pass. */
  public boolean retains(int port) {
    return retained.get(port);
  }

  /** Returns whether a port's values are wanted outside the stage that writes them. */
  public boolean escapes(Port port) {
    return retains(port.index()) || shared.get(port.index());
  }

  /** Returns whether any values of a space, or of one inside it, outlive the pass. */
  public boolean retainsAnyOf(Space space) {
    return retaining.get(space.index());
  }

  /** Returns whether another stage waits for a port, which is more than the source of a gather. */
  public boolean isAwaited(Port port) {
    return shared.get(port.index()) && readOutsideGathers.get(port.index());
  }

  /**
   * Returns whether a failure of a step may reach only readers that take outcomes or are skipped.
   */
  public boolean tolerates(Step step) {
    return program.conditions().isEmpty()
        ? !step.space().isRoot() && !critical.get(step.index())
        : !guards.isCritical(step);
  }

  private void add(Step step) {

    if (step.operation() instanceof Operation.OnWorker) {
      templateOf(step).add(step, waves.isOnCycleOfItsStage(step));
      hasWaitingTasks |= step.policy().needs().waits();
    } else if (step.gathers()) {
      Space source = step.reads().get(0).space();
      in(source).gathers().add(step);
      if (source.isLevelWith(step.space())) {
        in(source).factors().add(step.space());
      }
      enter(source);
    } else {
      in(step.space()).supplied().add(step);
    }

    enter(step.space());
  }

  private StageTemplate templateOf(Step step) {
    Waves.WideCycle cycle = waves.cycleOf(step);
    int wave = waves.of(step);
    List<StageTemplate> own = in(step.space()).templates();
    StageTemplate latest = own.isEmpty() ? null : own.get(own.size() - 1);
    if (latest != null && latest.wave() == wave && program.carried().isEmpty()) {
      return latest; // So it is for nearly every step of a large program.
    }
    return templatesByKey.computeIfAbsent(
        new TemplateKey(step.space(), wave, cycle.number()),
        key -> {
          own.add(new StageTemplate(key.space(), wave, cycle));
          return own.get(own.size() - 1);
        });
  }

  private void markRetaining(Space space) {
    for (Space inner = space; !inner.isRoot(); inner = inner.parent()) {
      retaining.set(inner.index());
    }
  }

  private void enter(Space space) {
    for (Space inner = space; !inner.isRoot(); inner = inner.parent()) {
      in(inner.parent()).children().add(inner);
    }
  }

  /** Tells the producers of what a step reads how far their values and failures go. */
  private void traceBack(Step step) {
    boolean fatal = !tolerates(step);

    List<Port> reads = reads(step);
    // A gather is put to work with the cells that it gathers, so their space imports its reads.
    Space reader = step.gathers() ? reads.get(0).space() : step.space();
    for (int i = 0; i < reads.size(); i++) {
      Port port = reads.get(i);
      int producer = port.step().index();
      // The failure of what it only waits for is nothing to it, nor is that of a carry's last key.
      if (fatal && !step.absorbsFailureOf(i) && !step.carries(i) && i < step.reads().size()) {
        critical.set(producer);
      }
      if (!step.gathers() || i > 0) {
        readOutsideGathers.set(port.index());
      }
      boolean fromLastRoundAlone = i == 0 && step.operation() instanceof Operation.Loop;
      if (!waves.areTogether(step, port) && !fromLastRoundAlone) {
        shared.set(port.index());
        for (Space space = reader; !space.encloses(port.space()); space = space.parent()) {
          in(space).imports().add(port);
          if (port.space().isLevelWith(space)) {
            in(space).factors().add(port.space());
          }
          enter(port.space());
        }
      }
    }
  }
}
