package dev.goose.optimise;

import dev.goose.optimise.Contest.Entry;
import dev.goose.plan.Cluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The standard optimiser for {@link Objective#STORAGE}. No one order wins everywhere, so it tries
 * several on the cluster's own workers, and searches from the best.
 */
final class StorageOptimiser extends StandardOptimiser {
  /** About a hundredth of the run's own time: whoever asks for a low peak will wait a little. */
  private static final double STEPS_PER_SECOND = 4_000_000;

  private static final int SEARCH_STARTS = 3;

  private final Effort effort;

  StorageOptimiser(Effort effort) {
    this.effort = effort;
  }

  @Override
  Entry compete(Contest contest, Trail input, Trail depthFirst) {
    Cluster cluster = contest.cluster();
    enterOrder(contest, "depth first", depthFirst);
    long steps = effort.steps(input.plan(), STEPS_PER_SECOND * contest.quickest().makespan());
    long passes = steps / Effort.ofPass(input.plan());
    Entry unchanged = contest.enter("unchanged", input);
    StorageGoal goal = new StorageGoal(unchanged.peak(), unchanged.makespan());
    Comparator<Entry> cheaper =
        Comparator.comparingDouble(entry -> goal.cost(entry.peak(), entry.makespan()));
    if (steps >= Effort.WORTH_ORDERING && passes >= 1) {
      enterOrder(contest, "strictly depth first", input.then(new DepthFirstOrder(false), cluster));
      enterOrder(contest, "least growth", input.then(new FrugalOrder(), cluster));
    }
    if (steps >= Effort.WORTH_ORDERING && cluster.cores() > 1) {
      for (Entry entry : best(contest, cheaper, Math.max(1, passes / 2))) {
        contest.extend(entry, "due first", new CriticalPathOrder(1));
        contest.extend(entry, "urgent first", new CriticalPathOrder(2));
      }
    }
    if (steps >= Effort.WORTH_SEARCHING && passes >= SEARCH_STARTS) {
      for (Entry entry : best(contest, cheaper, SEARCH_STARTS)) {
        contest.search(entry, new StorageSearch(steps / 8, goal));
      }
      contest.search(
          Collections.min(contest.entries(), cheaper), new StorageSearch(steps * 5 / 8, goal));
    }
    Entry best = Collections.min(contest.entries(), cheaper);
    Entry fused = contest.extend(best, "chains fused", new ChainFusion());
    return cheaper.compare(fused, best) <= 0 ? fused : best;
  }

  private static void enterOrder(Contest contest, String name, Trail ordered) {
    if (Batching.helps(ordered.plan(), contest.cluster())) {
      contest.enter(name + ", batched", ordered, new ChainFusion(), new Batching());
    }
    contest.enter(name, ordered);
  }

  private static List<Entry> best(Contest contest, Comparator<Entry> cheaper, long most) {
    List<Entry> entries = new ArrayList<>(contest.entries());
    entries.sort(cheaper);
    return entries.subList(0, (int) Math.min(most, entries.size()));
  }
}
