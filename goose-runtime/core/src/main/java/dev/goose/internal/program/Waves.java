package dev.goose.internal.program;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Gives each step of a pass a wave, such that it reads other spaces only in earlier waves.
 *
 * <p>The exception is a carried value that goes through a fan-out or a gather on its way round. The
 * steps of such a <em>wide cycle</em> have stages of their own, after all that they read and before
 * all that reads them.
 */
public final class Waves {
  private static final int UNBOUNDED = Integer.MAX_VALUE;

  /** A wide cycle, and the axes that it and those around it carry values along. */
  public record WideCycle(int number, Set<Axis> axes) {
    static final WideCycle NONE = new WideCycle(0, Set.of());
  }

  private final List<Step> steps;
  private final Function<Step, List<Port>> reads;
  private final int[] waves;

  /** For each step of a wide cycle, the innermost. */
  private final Map<Step, WideCycle> cycles = new HashMap<>();

  /** For each step of a wide cycle that has its waves, the first wave after them. */
  private final Map<Step, Integer> exits = new HashMap<>();

  /** The steps of the cycles that lie in one stage. */
  private final BitSet onCycle = new BitSet();

  private int wideCycles;

  /**
   * Orders some steps, given by index.
   *
   * @param readsLater whether any step may read one that the program has after it
   */
  public Waves(
      Program program, BitSet needed, Function<Step, List<Port>> reads, boolean readsLater) {
    this.reads = reads;
    waves = new int[program.steps().size()];
    steps = new ArrayList<>(needed.cardinality());
    needed.stream().forEach(step -> steps.add(program.steps().get(step)));
    if (readsLater || !program.carried().isEmpty()) {
      List<Component> components = Component.of(steps, reads);
      steps.clear();
      components.forEach(component -> steps.addAll(component.steps()));
      place(components, 0, WideCycle.NONE);
    } else if (program.fansOut()) {
      steps.forEach(step -> waves[step.index()] = earliest(step));
    }
    if (program.fansOut()) {
      postponeSources();
    }
  }

  /** Returns the steps, each after those that it reads for the same key. */
  List<Step> steps() {
    return steps;
  }

  public int of(Step step) {
    return waves[step.index()];
  }

  boolean isOnCycleOfItsStage(Step step) {
    return onCycle.get(step.index());
  }

  WideCycle cycleOf(Step step) {
    return cycles.isEmpty() ? WideCycle.NONE : cycles.getOrDefault(step, WideCycle.NONE);
  }

  /** Returns whether a step reads a port from within its own stage. */
  public boolean areTogether(Step reader, Port port) {
    return of(port.step()) == of(reader)
        && port.space().equals(reader.space())
        && cycleOf(port.step()).number() == cycleOf(reader).number();
  }

  private void place(List<Component> components, int floor, WideCycle around) {
    for (Component component : components) {
      List<Step> members = component.steps();
      int wave = Math.max(floor, members.stream().mapToInt(this::earliest).max().orElse(0));
      Space space = members.get(0).space();
      if (members.stream().allMatch(step -> step.space().equals(space))) {
        members.forEach(step -> waves[step.index()] = wave);
        members.forEach(step -> onCycle.set(step.index(), component.isCycle()));
      } else {
        Set<Axis> axes = new HashSet<>(around.axes());
        axes.addAll(component.axes());
        WideCycle cycle = new WideCycle(++wideCycles, axes);
        members.forEach(step -> cycles.put(step, cycle));
        place(component.inner(), wave + 1, cycle);
        int exit = 1 + members.stream().mapToInt(this::of).max().orElse(0);
        members.forEach(step -> exits.put(step, exit));
      }
    }
  }

  private int earliest(Step step) {
    int wave = 0;
    for (int i = 0; i < step.order().size(); i++) {
      wave = Math.max(wave, after(step.order().get(i).keys().step(), true));
    }
    List<Port> ports = reads.apply(step);
    for (int i = 0; i < ports.size(); i++) {
      Port port = ports.get(i);
      wave =
          Math.max(wave, after(port.step(), step.gathers() || !port.space().equals(step.space())));
    }
    return wave;
  }

  private int after(Step source, boolean crosses) {
    Integer exit = exits.isEmpty() ? null : exits.get(source);
    return exit != null ? exit : of(source) + (crosses ? 1 : 0);
  }

  /**
   * Moves each connected group of mapped steps that starts from keys alone to the wave of its first
   * reader. Left early, it would make a value for every key before any could be used.
   */
  private void postponeSources() {
    int[] leaders = groups();
    int[] latest = new int[waves.length];
    Arrays.fill(latest, UNBOUNDED);
    for (Step step : steps) {
      int own = leaders[step.index()];
      if (step.space().isRoot()
          || !(step.operation() instanceof Operation.OnWorker)
          || step.operation() instanceof Operation.TakeKeys
          || cycleOf(step).number() > 0) {
        latest[own] = of(step);
      }
      for (Port port : reads.apply(step)) {
        Step source = port.step();
        int other = leaders[source.index()];
        if (other != own && !(source.operation() instanceof Operation.Key)) {
          boolean paired =
              port.space().equals(step.space()) && !step.gathers() && cycleOf(step).number() == 0;
          latest[other] = Math.min(latest[other], of(paired ? step : source));
          if (port.space().isLevelWith(step.space())) {
            latest[own] = of(step); // It would only keep that value waiting instead.
          }
        }
      }
    }
    for (Step step : steps) {
      int wave = latest[leaders[step.index()]];
      waves[step.index()] = wave == UNBOUNDED ? of(step) : wave;
    }
  }

  /** Returns, for each step, the first of those in its stage that it is connected with. */
  private int[] groups() {
    int[] leaders = new int[waves.length];
    Arrays.setAll(leaders, step -> step);
    for (Step step : steps) {
      for (Port port : reads.apply(step)) {
        if (areTogether(step, port) && !(port.step().operation() instanceof Operation.Key)) {
          int one = leader(leaders, step.index());
          int other = leader(leaders, port.step().index());
          leaders[Math.max(one, other)] = Math.min(one, other);
        }
      }
    }
    Arrays.setAll(leaders, step -> leader(leaders, step));
    return leaders;
  }

  private static int leader(int[] leaders, int step) {
    int at = step;
    while (leaders[at] != at) {
      leaders[at] = leaders[leaders[at]];
      at = leaders[at];
    }
    return at;
  }
}
