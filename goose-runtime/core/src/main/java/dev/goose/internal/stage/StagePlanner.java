package dev.goose.internal.stage;

import dev.goose.internal.program.CacheActions;
import org.jspecify.annotations.Nullable;

/** Divides each stage into jobs, when its keys arrive. */
public interface StagePlanner {
  /** Returns about the most calls that a stage should have. A wider fan-out makes several. */
  int mostCalls();

  /**
   * Returns at once the schedule of an earlier stage over the same steps and cells, if it serves.
   */
  @Nullable Schedule cachedPlan(Stage stage);

  /** Returns a schedule of a stage. It may take long, and is called for one stage at a time. */
  Schedule plan(Stage stage);

  /** Returns the cache's actions that the plans allow for, or null if the pass has no cache. */
  @Nullable CacheActions actions();
}
