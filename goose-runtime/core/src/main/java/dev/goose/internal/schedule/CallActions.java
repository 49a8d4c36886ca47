package dev.goose.internal.schedule;

import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.Observation;
import dev.goose.internal.program.Step;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@link CacheActions} as one job sees them, by cell rather than by keys. */
sealed interface CallActions {
  @Nullable CacheAction actionFor(Step step, int cell);

  boolean isDecidedLate(Step step);

  void report(Step step, int cell, Observation observation);

  /** Those of a job on the driver, which asks the cache itself. */
  record OfPass(CacheActions actions, Grid grid) implements CallActions {
    @Override
    public @Nullable CacheAction actionFor(Step step, int cell) {
      return actions.of(step, grid.keysOf(step, cell));
    }

    @Override
    public boolean isDecidedLate(Step step) {
      return actions.isDecidedLate(step);
    }

    @Override
    public void report(Step step, int cell, Observation observation) {
      actions.report(step, grid.keysOf(step, cell), observation);
    }
  }

  /** Those that came with a {@link JobSlice}, whose observations go back with its reply. */
  final class OfSlice implements CallActions {
    private final Map<Integer, CacheAction> actions;
    private final Map<Integer, Observation> observations = new HashMap<>();

    OfSlice(Map<Integer, CacheAction> actions) {
      this.actions = actions;
    }

    @Override
    public @Nullable CacheAction actionFor(Step step, int cell) {
      return actions.get(cell);
    }

    @Override
    public boolean isDecidedLate(Step step) {
      return false;
    }

    @Override
    public void report(Step step, int cell, Observation observation) {
      observations.put(cell, observation);
    }

    @Nullable Observation observed(int cell) {
      return observations.get(cell);
    }
  }
}
