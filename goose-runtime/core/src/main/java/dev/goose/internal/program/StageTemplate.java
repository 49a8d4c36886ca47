package dev.goose.internal.program;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Steps of one space that are planned together, as a stage for each set of keys. Whatever they read
 * from elsewhere is written in an earlier wave, so no way of fusing them can make jobs wait for
 * each other, unless they {@linkplain #awaitedAlong lie on a wide cycle}.
 */
public final class StageTemplate {
  private final Space space;
  private final int wave;
  private final List<Step> steps = new ArrayList<>();
  private final Map<TaskId, int[]> callsByTask = new LinkedHashMap<>();

  private final List<Axis> awaitedAlong;
  private final List<Step> carries = new ArrayList<>();
  private int callingSteps;
  private int folds;
  private boolean hasSideWork;

  StageTemplate(Space space, int wave, Waves.WideCycle cycle) {
    awaitedAlong = space.axes().stream().filter(cycle.axes()::contains).toList();
    this.space = space;
    this.wave = wave;
  }

  /** Returns what its steps are mapped over. */
  public Space space() {
    return space;
  }

  /** Returns how many fan-outs and gathers lie on the longest path to it. */
  public int wave() {
    return wave;
  }

  /** Returns the axes along which a key's calls wait for later stages of the key before. */
  public List<Axis> awaitedAlong() {
    return awaitedAlong;
  }

  /** Returns the steps, each after those that it reads. All run on workers. */
  public List<Step> steps() {
    return steps;
  }

  /** Returns those of the steps that take a value of the key before. */
  public List<Step> carries() {
    return carries;
  }

  /** Returns whether its keys follow each other, though they are all known. */
  public boolean carriesOverKeys() {
    return !carries.isEmpty() && !space.isLoop();
  }

  /** Returns whether its tasks, but for folds, only take one value on from key to key. */
  public boolean isOneChain() {
    return carriesOverKeys() && space.axes().size() == 1 && !hasSideWork && awaitedAlong.isEmpty();
  }

  /** Returns the user's tasks that the steps call. */
  public Set<TaskId> tasks() {
    return callsByTask.keySet();
  }

  /** Returns how many calls of the user's tasks it makes over some cells. */
  public long calls(int cells) {
    return (long) callingSteps * cells - folds;
  }

  /** Returns how many of the steps call a task. */
  public int calls(TaskId task) {
    int[] calls = callsByTask.get(task);
    return calls == null ? 0 : calls[0];
  }

  /** Returns the sum, over the steps that call a task, of some amount for that task. */
  public double sum(ToDoubleFunction<TaskId> amount) {
    double sum = 0;
    for (Map.Entry<TaskId, int[]> calls : callsByTask.entrySet()) {
      sum += amount.applyAsDouble(calls.getKey()) * calls.getValue()[0];
    }
    return sum;
  }

  void add(Step step, boolean onCycle) {
    steps.add(step);
    if (step.shape() == Step.Shape.CARRY) {
      carries.add(step);
    }
    if (step.operation() instanceof Operation.Call call) {
      callsByTask.computeIfAbsent(call.task(), unused -> new int[1])[0]++;
      callingSteps++;
      hasSideWork |= (!onCycle && step.shape() == Step.Shape.MAP) || step.needsPermits();
      folds += step.shape() == Step.Shape.BRANCH ? 1 : 0;
    }
  }
}
