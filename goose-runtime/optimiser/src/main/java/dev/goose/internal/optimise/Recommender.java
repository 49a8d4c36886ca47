package dev.goose.internal.optimise;

import dev.goose.graph.Needs;
import dev.goose.internal.optimise.search.LowerBound;
import dev.goose.internal.plan.simulate.PoolFit;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Cluster.Pool;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Plans a graph for rising numbers of each kind of worker, and picks one choice.
 *
 * @param deadline the most seconds that the run may take; infinite for no limit
 * @param budget the most that it may cost; infinite for no limit
 */
public record Recommender(Optimiser optimiser, double deadline, double budget) {
  private static final double HOUR = 3600;

  /** How many plans are made at once, since each takes memory. */
  private static final int MOST_AT_ONCE = 4;

  /** Within this factor of the longest path, or of half as many workers, more are no use. */
  private static final double SATURATED = 1.005;

  /**
   * Some workers, and what the run would take on them.
   *
   * @param cost the price of holding all the workers for the whole run
   */
  public record Choice(Cluster cluster, double seconds, double cost) {}

  /**
   * All the choices that were planned, by kind and then by number.
   *
   * @param pick the cheapest that meets a deadline; with only a budget, the quickest within it;
   *     with neither, the lowest product of time and cost. It is empty if no choice meets the
   *     limits.
   */
  public record Recommendation(List<Choice> choices, Optional<Choice> pick) {}

  /** Refuses limits that no run could meet. */
  public Recommender {
    if (Double.isNaN(deadline + budget) || deadline < 0 || budget < 0) {
      throw new IllegalArgumentException(
          "a deadline and a budget must not be negative, but are " + deadline + " and " + budget);
    }
  }

  /**
   * Recommends workers for a plan.
   *
   * @param available the kinds of worker to choose from, and the most of each
   * @throws IllegalArgumentException naming a task that has no time, or that no kind can run
   */
  public Recommendation recommend(Plan plan, Cluster available) {
    TaskGraph graph = plan.graph();
    PoolFit fit = new PoolFit(graph, available);
    long useful = 0;
    for (int task = 0; task < graph.tasks(); task++) {
      if (Double.isNaN(graph.seconds(task))) {
        throw new IllegalArgumentException(
            "A recommendation needs every task's time, but that of '%s' is unknown"
                .formatted(graph.id(task)));
      }
      useful |= fit.task(task);
    }
    List<Choice> choices = new ArrayList<>();
    for (int kind = 0; kind < available.pools().size(); kind++) {
      if (graph.tasks() == 0 || (useful >> kind & 1) != 0) {
        choices.addAll(new Sweep(plan, available, available.pools().get(kind)).choices());
      }
    }
    return new Recommendation(
        List.copyOf(choices), choices.stream().filter(this::meetsLimits).min(preference()));
  }

  private boolean meetsLimits(Choice choice) {
    return choice.seconds() <= deadline && choice.cost() <= budget;
  }

  private Comparator<Choice> preference() {
    if (Double.isFinite(deadline)) {
      return Comparator.comparingDouble(Choice::cost).thenComparingDouble(Choice::seconds);
    } else if (Double.isFinite(budget)) {
      return Comparator.comparingDouble(Choice::seconds).thenComparingDouble(Choice::cost);
    }
    return Comparator.comparingDouble((Choice choice) -> choice.seconds() * choice.cost())
        .thenComparingDouble(Choice::seconds);
  }

  /** The choices for one kind of worker. */
  private final class Sweep {
    private final Plan plan;
    private final Cluster available;
    private final Pool kind;
    private final List<Pool> extraPools = new ArrayList<>();
    private final NavigableMap<Integer, Choice> byCount = new TreeMap<>();

    /** For tasks that this kind cannot run, adds one worker of the cheapest kind that can. */
    Sweep(Plan plan, Cluster available, Pool kind) {
      this.plan = plan;
      this.available = available;
      this.kind = kind;
      for (int task = 0; task < plan.graph().tasks(); task++) {
        Needs needs = plan.graph().needs(task);
        if (!kind.spec().fits(needs) && extraPools.stream().noneMatch(p -> p.spec().fits(needs))) {
          available.pools().stream()
              .filter(pool -> pool.spec().fits(needs))
              .min(Comparator.comparingDouble(pool -> pool.spec().price()))
              .ifPresent(pool -> extraPools.add(new Pool(pool.spec(), 1)));
        }
      }
    }

    /**
     * Tries every number up to 16, then four for each doubling, and then bisects where a limit is
     * crossed.
     */
    List<Choice> choices() {
      double floor = SATURATED * LowerBound.of(plan.graph(), cluster(kind.count()));
      int most = Math.min(kind.count(), Math.max(1, plan.graph().tasks()));
      List<Integer> counts = new ArrayList<>();
      for (int count = 1;
          count < most;
          count += count < 16 ? 1 : Integer.highestOneBit(count) / 4) {
        counts.add(count);
      }
      counts.add(most);
      planUpwards(counts, floor);
      for (Map.Entry<Integer, Choice> planned : List.copyOf(byCount.entrySet())) {
        Integer next = byCount.higherKey(planned.getKey());
        if (next != null) {
          bisect(planned.getKey(), next);
        }
      }
      return List.copyOf(byCount.values());
    }

    /**
     * Plans a few numbers at a time, and keeps those up to the first past which more are no use.
     */
    private void planUpwards(List<Integer> counts, double floor) {
      int atOnce = Math.min(MOST_AT_ONCE, Runtime.getRuntime().availableProcessors());
      for (int from = 0; from < counts.size(); from += atOnce) {
        List<Integer> batch = counts.subList(from, Math.min(counts.size(), from + atOnce));
        Iterator<Choice> planned = Parallel.map(batch, this::planFor).iterator();
        for (int count : batch) {
          byCount.put(count, planned.next());
          if (choice(count).seconds() <= floor || !gainedByDoubling(count)) {
            return;
          }
        }
      }
    }

    private boolean gainedByDoubling(int count) {
      Choice half = byCount.get(count / 2);
      return half == null || half.seconds() > SATURATED * choice(count).seconds();
    }

    private void bisect(int low, int high) {
      Choice fewer = choice(low);
      Choice more = choice(high);
      boolean crossed =
          (fewer.seconds() <= deadline) != (more.seconds() <= deadline)
              || (fewer.cost() <= budget) != (more.cost() <= budget);
      if (crossed && high - low > 1) {
        bisect(low, (low + high) / 2);
        bisect((low + high) / 2, high);
      }
    }

    private Choice choice(int count) {
      return byCount.computeIfAbsent(count, this::planFor);
    }

    private Choice planFor(int count) {
      Cluster cluster = cluster(count);
      double seconds = Simulation.of(optimiser.optimise(plan, cluster), cluster).makespan();
      return new Choice(cluster, seconds, cluster.price() * seconds / HOUR);
    }

    private Cluster cluster(int count) {
      List<Pool> pools = new ArrayList<>(List.of(new Pool(kind.spec(), count)));
      pools.addAll(extraPools);
      return available.withPools(pools);
    }
  }
}
