package dev.goose.internal.run;

import dev.goose.Goose;
import dev.goose.cost.CostAnnotator;
import dev.goose.graph.Cost;
import dev.goose.history.History;
import dev.goose.internal.dispatch.Backend;
import dev.goose.internal.events.HistoryWriter;
import dev.goose.internal.events.ListenerAdapter;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.optimise.Optimiser;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The parts that a {@link Goose.Builder} chose.
 *
 * @param mostHeldBytes how large an observed fan-out's values may be in all before they stream
 * @param listeners the user's, and any progress bar
 */
public record Settings(
    @Nullable History history,
    @Nullable CostAnnotator fallbackCosts,
    Optimiser optimiser,
    int mostCallsInAStage,
    Backend backend,
    StorageOptions storage,
    boolean caching,
    long cacheLimit,
    long mostHeldBytes,
    RunContext.Options runOptions,
    List<ListenerAdapter> listeners) {

  Path cacheFolder() {
    return runOptions.cacheFolder();
  }

  /** Returns what passes a new run's events on to history and to the listeners. */
  Consumer<RunEvent> newSubscribers() {
    Consumer<RunEvent> all = history == null ? event -> {} : new HistoryWriter(history);
    for (ListenerAdapter listener : listeners) {
      all = all.andThen(listener);
    }
    return all;
  }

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
