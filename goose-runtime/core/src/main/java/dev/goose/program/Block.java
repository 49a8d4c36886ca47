package dev.goose.program;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Steps of one space that are planned together. Whatever they read from elsewhere is written in an
 * earlier wave, so no way of fusing them can make jobs wait for each other.
 */
public final class Block {
  private final Space space;
  private final int wave;
  private final List<Step> steps = new ArrayList<>();
  private final Map<Task, Integer> callsByTask = new HashMap<>();

  Block(Space space, int wave) {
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

  /** Returns the steps, each after those that it reads. All run on workers. */
  public List<Step> steps() {
    return steps;
  }

  /** Returns how many of the steps call each task. */
  public Map<Task, Integer> callsByTask() {
    return callsByTask;
  }

  void add(Step step) {
    steps.add(step);
    if (step.operation() instanceof Operation.Call call) {
      callsByTask.merge(call.task(), 1, Integer::sum);
    }
  }
}
