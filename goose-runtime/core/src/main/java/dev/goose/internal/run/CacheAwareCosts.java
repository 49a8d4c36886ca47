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
    PlanRecord.CachedCalls calls = found; // What waits for a decision must not hold the stage.
    CacheAction action =
        actions.planned(step, stage.keys(step, cell), taken -> calls.mark(step, cell, taken));
    calls.mark(step, cell, action);
    if (action instanceof CacheAction.Load) {
      return new Stage.Estimate(LOAD_SECONDS, ofRunning.bytes(step.writes().get(0), cell));
    } else if (action instanceof CacheAction.Skip) {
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
