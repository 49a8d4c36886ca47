package dev.goose.internal.dispatch;

import dev.goose.graph.Needs;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.spi.Demand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up one pass's calls by their needs. Not thread-safe. */
public final class DemandBuilder {
  /** Only a limit on concurrency sets a task apart from others with the same needs. */
  private record Kind(Needs needs, @Nullable TaskId limited) {}

  private static final class Sum {
    private final Step first;
    private long calls;
    private double seconds;
    private long memory;

    Sum(Step first) {
      this.first = first;
    }

    Demand.Group toGroup() {
      Needs needs = first.policy().needs();
      int most = needs.limit() > 0 ? needs.limit() : Integer.MAX_VALUE;
      return new Demand.Group(first.name(), needs, (int) Math.min(calls, most), seconds, memory);
    }
  }

  private final Map<Kind, Sum> sums = new LinkedHashMap<>();
  private final Map<Step, Sum> byStep = new LinkedHashMap<>();

  /**
   * Starts with no calls of any of a pass's steps.
   *
   * @param memory the bytes that a call of each task typically takes, or NaN
   */
  public DemandBuilder(List<Step> steps, double[] memory) {
    for (Step step : steps) {
      if (step.operation() instanceof Operation.Call call) {
        Needs needs = step.policy().needs();
        Kind kind = new Kind(needs, needs.limit() > 0 ? call.task() : null);
        Sum sum = sums.computeIfAbsent(kind, unused -> new Sum(step));
        sum.memory = Math.max(sum.memory, (long) memory[call.task().index()]); // NaN gives 0.
        byStep.put(step, sum);
      }
    }
  }

  /** Returns the demand of something that needs one core of any worker. */
  public static Demand forAnyWorker() {
    return new Demand(List.of(new Demand.Group("", Needs.DEFAULT, 1, 0, 0)));
  }

  /** Adds calls of a step that could start now, and some seconds of its work. */
  public void add(Step step, int calls, double seconds) {
    Sum sum = byStep.get(step);
    if (sum != null) {
      sum.calls += calls;
      sum.seconds += seconds;
    }
  }

  /** Adds some seconds of a step's work, and has at least so many calls start at once. */
  public void addInTurn(Step step, int calls, double seconds) {
    Sum sum = byStep.get(step);
    if (sum != null) {
      sum.calls = Math.max(sum.calls, calls);
      sum.seconds += seconds;
    }
  }

  /** Returns the sums. A pass that has only GOOSE's own steps still needs a worker. */
  public Demand build() {
    return sums.isEmpty()
        ? forAnyWorker()
        : new Demand(sums.values().stream().map(Sum::toGroup).toList());
  }
}
