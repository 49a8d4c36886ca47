package dev.goose.internal.run;

import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.Stage;

/**
 * Costs that allow for the cache, so that the few misses of a wide fan-out still spread out.
 *
 * @param found where it marks the calls that it finds to be loaded or skipped
 */
record CacheAwareCosts(
    Stage stage, CacheActions actions, Stage.Costs ofRunning, PlanRecord.CachedCalls found)
    implements Stage.Costs {
  private static final Stage.Estimate SKIP = new Stage.Estimate(0, 0);
  private static final double LOAD_SECONDS = 50e-6;

  @Override
  public Stage.Estimate estimate(Step step, int cell, double inputBytes) {
    CacheAction action = actions.of(step, stage.keys(step, cell));
    if (action instanceof CacheAction.Load) {
      found.loaded().set(PlanRecord.CachedCalls.index(step, cell));
      return new Stage.Estimate(LOAD_SECONDS, ofRunning.bytes(step.writes().get(0), cell));
    } else if (action instanceof CacheAction.Skip) {
      found.skipped().set(PlanRecord.CachedCalls.index(step, cell));
      return SKIP;
    }
    return ofRunning.estimate(step, cell, inputBytes);
  }

  @Override
  public double[] shares(Step step) {
    return ofRunning.shares(step);
  }

  @Override
  public double bytes(Port port, int cell) {
    return ofRunning.bytes(port, cell);
  }
}
