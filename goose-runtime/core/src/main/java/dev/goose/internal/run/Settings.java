package dev.goose.internal.run;

import dev.goose.Goose;
import dev.goose.cost.CostAnnotator;
import dev.goose.graph.Cost;
import dev.goose.history.History;
import dev.goose.internal.execute.Executor;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.optimise.Optimiser;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The parts that a {@link Goose.Builder} chose.
 *
 * @param listeners who hears about each attempt
 * @param watchers who hears about progress and endings: those, and any progress bar
 */
public record Settings(
    @Nullable History history,
    @Nullable CostAnnotator fallbackCosts,
    Optimiser optimiser,
    int mostCallsInAStage,
    Executor executor,
    StorageOptions storage,
    boolean caching,
    Path cacheFolder,
    long cacheLimit,
    Duration backOff,
    Listeners listeners,
    Listeners watchers) {

  String costSource() {
    if (fallbackCosts == null) {
      return "measured in earlier runs";
    }
    return history == null ? "given" : "measured in earlier runs or given";
  }

  CostAnnotator costs() {
    if (history == null) {
      return fallbackCosts == null ? CostAnnotator.constant(Cost.unknown()) : fallbackCosts;
    }
    return fallbackCosts == null ? history : history.orElse(fallbackCosts);
  }
}
