package dev.goose.internal.program;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What one pass over a program does: which steps, in which stages, and what it leaves behind. */
public final class CulledProgram {
  /**
   * What a pass does in one space.
   *
   * @param supplied the constants and keys, which the scheduler supplies itself
   * @param gathers the steps of the parent space that gather from this one
   * @param imports the ports outside this space that it, or a space inside it, reads
   * @param factors the spaces beside this one that it reads, as a cross product does
   * @param children the spaces directly inside this one that have work
   */
  public record Work(
      Map<Integer, StageTemplate> templatesByWave,
      List<Step> supplied,
      List<Step> gathers,
      Set<Port> imports,
      Set<Space> factors,
      Set<Space> children) {
    Work() {
      this(
          new TreeMap<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new LinkedHashSet<>(),
          new LinkedHashSet<>(),
          new LinkedHashSet<>());
    }
  }

  private final Program program;
  private final BitSet retained;
  private final CachedSteps cachedSteps;
  private final List<Step> steps;
  private final List<Work> work = new ArrayList<>();
  private final List<StageTemplate> templates = new ArrayList<>();
  private final Set<TaskId> tasks = new LinkedHashSet<>();
  private final Waves waves;
  private final BitSet shared = new BitSet();
  private final BitSet readOutsideGathers = new BitSet();
  private final BitSet critical = new BitSet();
  private final BitSet retaining = new BitSet();

  /**
   * Lays out a pass.
   *
   * @param needed the steps to do, by index
   * @param retained the ports whose values outlive the pass, by index
   */
  public CulledProgram(Program program, BitSet needed, BitSet retained, CachedSteps cachedSteps) {
    this.cachedSteps = cachedSteps;
    this.program = program;
    this.retained = retained;

    program.spaces().forEach(space -> work.add(new Work()));
    steps = cachedSteps.inOrder(program, needed);
    waves = new Waves(program, steps, cachedSteps);
    steps.forEach(this::add);
    retained.stream().forEach(port -> markRetaining(program.ports().get(port).space()));
    if (program.fansOut()) {
      for (int i = steps.size() - 1; i >= 0; i--) {
        traceBack(steps.get(i));
      }
    }
    work.forEach(each -> templates.addAll(each.templatesByWave().values()));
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
    return cachedSteps.reads(step);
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

  /** Returns whether a failure of a step reaches only readers that take outcomes. */
  public boolean tolerates(Step step) {
    return !step.space().isRoot() && !critical.get(step.index());
  }

  private void add(Step step) {

    Work here = in(step.space());
    if (step.operation() instanceof Operation.OnWorker) {
      int wave = waves.of(step);
      StageTemplate template = here.templatesByWave().get(wave);
      if (template == null) {
        template = new StageTemplate(step.space(), wave);
        here.templatesByWave().put(wave, template);
      }
      template.add(step);
    } else if (step.gathers()) {
      Space source = step.reads().get(0).space();
      in(source).gathers().add(step);
      enter(source);
    } else {
      here.supplied().add(step);
    }

    enter(step.space());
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
    boolean absorbs = step.operation() instanceof Operation.Gather gather && gather.outcomes();
    List<Port> reads = reads(step);
    for (int i = 0; i < reads.size(); i++) {
      Port port = reads.get(i);
      int producer = port.step().index();
      // The failure of what it only waits for is nothing to it.
      if (fatal && !(absorbs && i == 0) && i < step.reads().size()) {
        critical.set(producer);
      }
      if (!step.gathers() || i > 0) {
        readOutsideGathers.set(port.index());
      }
      if (!waves.areTogether(step, port)) {
        shared.set(port.index());
        for (Space space = step.space(); !space.encloses(port.space()); space = space.parent()) {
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
