package dev.goose.optimise.json;

import dev.goose.optimise.BranchFusion;
import dev.goose.optimise.CostComparator;
import dev.goose.optimise.GraphUnpacker;
import dev.goose.optimise.LinearFusion;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.PartitionStrategy;
import dev.goose.optimise.Passes;
import dev.goose.optimise.PipelineOptimiser;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The names that JSON may use. A pipeline can name only what is registered here, never a class, so
 * reading one runs no code of its author's choosing. Not thread-safe while names are being added.
 */
public final class Catalogue {
  private static final int DEFAULT_STEPS = 20_000_000;
  private static final int MAX_STEPS = 1_000_000_000;

  private final Map<String, Function<Options, Optimiser>> passes = new TreeMap<>();
  private final Map<String, CostComparator> comparators = new TreeMap<>();
  private final Map<String, PartitionStrategy> strategies = new TreeMap<>();

  private Catalogue() {}

  /** Returns a catalogue of what GOOSE itself provides. */
  public static Catalogue builtIn() {
    Catalogue catalogue = new Catalogue();
    return catalogue
        .comparator("makespan", CostComparator.MAKESPAN)
        .comparator("storage", CostComparator.STORAGE)
        .comparator("worker-time", CostComparator.WORKER_TIME)
        .comparator("money", CostComparator.MONEY)
        .strategy("greedy", PartitionStrategy.GREEDY)
        .strategy("balanced", PartitionStrategy.BALANCED)
        .strategy("consecutive", PartitionStrategy.CONSECUTIVE)
        .pass("chain-decomposer", options -> Passes.chainDecomposer())
        .pass("degree-decomposer", options -> Passes.degreeDecomposer(count(options, "degree", 2)))
        .pass("fork-join-decomposer", options -> Passes.forkJoinDecomposer())
        .pass("band-decomposer", options -> Passes.bandDecomposer())
        .pass("linear-fusion", options -> new LinearFusion())
        .pass(
            "branch-fusion",
            options ->
                new BranchFusion(
                    options.choice("strategy", "balanced", catalogue.strategies),
                    count(options, "groups", 0)))
        .pass("graph-unpacker", options -> new GraphUnpacker())
        .pass("chain-fusion", options -> Passes.chainFusion())
        .pass("batching", options -> Passes.batching())
        .pass("depth-first-order", options -> Passes.depthFirstOrder())
        .pass("frugal-order", options -> Passes.frugalOrder())
        .pass(
            "critical-path-order",
            options ->
                Passes.criticalPathOrder(options.number("urgency", Double.POSITIVE_INFINITY)))
        .pass("makespan-search", options -> Passes.makespanSearch(steps(options)))
        .pass("storage-search", options -> Passes.storageSearch(steps(options)))
        .pass("published", options -> PipelineOptimiser.published())
        .pass("standard", options -> Optimiser.standard(objective(options)));
  }

  /** Returns a catalogue of what GOOSE provides, and what the {@link Plugin}s on the path add. */
  public static Catalogue installed() {
    Catalogue catalogue = builtIn();
    ServiceLoader.load(Plugin.class).forEach(plugin -> plugin.register(catalogue));
    return catalogue;
  }

  /** Names a pass, which is made from the options that a pipeline gives it. */
  public Catalogue pass(String name, Function<Options, Optimiser> factory) {
    return add(passes, name, factory);
  }

  /** Names a comparator. */
  public Catalogue comparator(String name, CostComparator comparator) {
    return add(comparators, name, comparator);
  }

  /** Names a partition strategy. */
  public Catalogue strategy(String name, PartitionStrategy strategy) {
    return add(strategies, name, strategy);
  }

  Map<String, Function<Options, Optimiser>> passes() {
    return passes;
  }

  Map<String, CostComparator> comparators() {
    return comparators;
  }

  static Objective objective(Options options) {
    return options.choice(
        "objective",
        "makespan",
        Map.of("makespan", Objective.MAKESPAN, "storage", Objective.STORAGE));
  }

  private <T> Catalogue add(Map<String, T> names, String name, T named) {
    if (names.putIfAbsent(name, named) != null) {
      throw new IllegalArgumentException("the name '" + name + "' is registered twice");
    }
    return this;
  }

  private static int count(Options options, String name, int fallback) {
    return options.whole(name, fallback, Integer.MAX_VALUE);
  }

  private static int steps(Options options) {
    return options.whole("steps", DEFAULT_STEPS, MAX_STEPS);
  }
}
