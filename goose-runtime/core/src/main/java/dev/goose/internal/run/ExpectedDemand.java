package dev.goose.internal.run;

import dev.goose.cost.Call;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.graph.Cost.Dimension;
import dev.goose.internal.dispatch.DemandBuilder;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.spi.Demand;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a pass is likely to use, from history, while it waits for a worker and so has no plan. It is
 * as wide as its widest fan-out was. Thread-safe.
 */
final class ExpectedDemand implements Supplier<Demand> {
  /** The width of a fan-out that has never run. It decides only the size of the first worker. */
  private static final int FIRST_WIDTH = 4;

  private final RequestPlan plan;
  private final Settings settings;
  private @Nullable Demand known;

  ExpectedDemand(RequestPlan plan, Settings settings) {
    this.plan = plan;
    this.settings = settings;
  }

  @Override
  public synchronized Demand get() {
    if (known == null) {
      known = estimate(plan.culled, settings.costs().lookUp(plan.historyNames));
    }
    return known;
  }

  private static Demand estimate(CulledProgram culled, Estimator history) {
    double[] seconds = new double[culled.program().tasks().size()];
    double[] memory = seconds.clone();
    culled
        .tasks()
        .forEach(
            task -> {
              Cost typical = history.estimate(Call.of(task.qualifiedName()));
              seconds[task.index()] = typical.get(Dimension.TIME).orElse(Double.NaN);
              memory[task.index()] = typical.get(Dimension.MEMORY).orElse(Double.NaN);
            });
    DemandBuilder demand = new DemandBuilder(culled.steps(), memory);
    for (Step step : culled.steps()) {
      if (step.operation() instanceof Operation.Call call) {
        int width =
            step.space().isRoot()
                ? 1
                : history.typicalWidth(call.task().qualifiedName()).orElse(FIRST_WIDTH);
        demand.addInTurn(step, width, width * seconds[call.task().index()]);
      }
    }
    return demand.build();
  }
}
