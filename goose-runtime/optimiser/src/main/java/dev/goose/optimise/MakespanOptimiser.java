package dev.goose.optimise;

import dev.goose.optimise.Contest.Entry;
import dev.goose.plan.Cluster;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The standard optimiser for {@link Objective#MAKESPAN}. It makes plans from the cheapest to the
 * dearest, and stops when one is near the lower bound or the run deserves no more effort.
 */
final class MakespanOptimiser extends StandardOptimiser {
  /**
   * About a thousandth of the run's own time, or up to a fiftieth in a JVM that has just started.
   */
  private static final double STEPS_PER_SECOND = 300_000;

  /** Makespans within this factor are a tie. */
  private static final double TIE = 1.001;

  /** In one heap a high peak can end the run, so more time is given up to avoid it. */
  private static final double SHARED_MEMORY_TIE = 1.02;

  /** A later, less plain plan wins a tie only with a peak below this share of an earlier one's. */
  private static final double LOWER_PEAK = 0.99;

  /** A search that could not make this many plans would not get far. */
  private static final int PASSES_TO_SEARCH = 20;

  /** The share of the run that a pass must be able to save, if it would take all the steps. */
  private static final double WORTH_A_PASS = 0.05;

  /** A graph too large to search still gets a few tries at bands, if its batches are far out. */
  private static final int PASSES_FOR_BANDS = 2;

  private static final double FAR = 1.25;

  private static final int SEARCH_STARTS = 3;

  private final Effort effort;

  MakespanOptimiser(Effort effort) {
    this.effort = effort;
  }

  @Override
  Entry compete(Contest contest, Trail input, Trail depthFirst) {
    Cluster cluster = contest.cluster();
    Trail chains = byKey(depthFirst, cluster).then(new ChainFusion(), cluster);
    if (chains.plan().jobs() == 1 && cluster.pools().size() == 1) {
      return contest.enter("chains", chains);
    }
    boolean batching = Batching.helps(chains.plan(), cluster);
    if (batching) {
      contest.enter("batches", chains, new Batching(), new ChainFusion());
    }
    Entry chained = contest.enter("chains", chains);
    double serial =
        cluster.overheadSeconds() + input.plan().graph().totalSeconds() / cluster.topSpeed();
    if (serial * TIE < contest.quickest().makespan()) {
      contest.enter("one job", chains, new LinearFusion());
    }
    Entry plain = contest.quickest();
    Entry unchanged = contest.enter("unchanged", input);

    double tie = cluster.sharesMemory() ? SHARED_MEMORY_TIE : TIE;
    double goodEnough = tie * LowerBound.of(input.plan().graph(), cluster);
    long steps = effort.steps(input.plan(), STEPS_PER_SECOND * plain.makespan());
    double passes = (double) steps / Effort.ofPass(input.plan());
    if (steps >= Effort.WORTH_ORDERING) {
      reorder(contest, plain, Math.max(tie, 1 + WORTH_A_PASS / Math.max(1, passes)));
    }
    if (steps >= Effort.WORTH_SEARCHING
        && passes >= PASSES_TO_SEARCH
        && !contest.quickest().endsBy(goodEnough)) {
      construct(contest, depthFirst, chains, steps);
      search(contest, steps, goodEnough);
    } else if (batching
        && passes >= PASSES_FOR_BANDS
        && steps >= Effort.WORTH_SEARCHING
        && !contest.quickest().endsBy(FAR * goodEnough)) {
      contest.enter("early bands", chains, new BandSearch(Levels.EARLY, steps));
    }

    double limit = tie * contest.quickest().makespan();
    Entry winner = breakTie(contest, limit);
    if (!batching && winner.plan().jobs() < chained.plan().jobs()) {
      Entry loosened =
          contest.enter(
              winner.trail().name() + ", loosened",
              winner.trail(),
              new Loosening(),
              new ChainFusion());
      winner = loosened.endsBy(limit) ? loosened : winner;
    }
    boolean worseThanInput =
        unchanged.endsBy(winner.makespan() * (1 - 1e-9)) && unchanged.peak() <= winner.peak();
    return worseThanInput ? unchanged : winner;
  }

  /** Tries other priorities, while the workers are idle for long enough that they could help. */
  private static void reorder(Contest contest, Entry plain, double closeEnough) {
    double goal = closeEnough * plain.boundOnOrders();
    if (!plain.endsBy(goal)
        && !contest.extend(plain, "urgent first", new CriticalPathOrder(2)).endsBy(goal)) {
      contest.extend(plain, "long paths first", new CriticalPathOrder());
    }
  }

  /** Spends three tenths of the steps on clustering across levels. */
  private static void construct(Contest contest, Trail depthFirst, Trail chains, long steps) {
    contest.enter("tasks by critical path", depthFirst, new CriticalPathOrder());
    contest.enter("chains by critical path", chains, new CriticalPathOrder());
    contest.enter(
        "chains and hubs", chains, PipelineOptimiser.published(), new CriticalPathOrder());
    contest.enter("early bands", chains, new BandSearch(Levels.EARLY, steps / 10));
    contest.enter("late bands", chains, new BandSearch(Levels.LATE, steps / 10));
    contest.enter("just-in-time bands", chains, new BandSearch(Levels.NEEDED, steps / 10));
  }

  /**
   * Searches briefly from each of the best few plans, to see which deserves the rest of the steps.
   */
  private static void search(Contest contest, long steps, double goodEnough) {
    List<Entry> starts = new ArrayList<>(contest.entries());
    starts.sort(Comparator.comparingDouble(Entry::makespan));
    double previous = -1;
    int tried = 0;
    for (Entry start : starts) {
      boolean distinct = start.makespan() > previous;
      if (distinct && tried++ < SEARCH_STARTS && !contest.quickest().endsBy(goodEnough)) {
        contest.search(start, new MakespanSearch(steps / 15));
      }
      previous = start.makespan();
    }
    if (!contest.quickest().endsBy(goodEnough)) {
      contest.search(contest.quickest(), new MakespanSearch(steps / 2));
    }
  }

  /** Of the plans that end by a limit, takes the first, unless another has a lower peak. */
  private static Entry breakTie(Contest contest, double limit) {
    List<Entry> tied = new ArrayList<>();
    for (Entry entry : contest.entries()) {
      if (entry.endsBy(limit)) {
        tied.add(entry);
      }
    }
    Entry winner = tied.get(0);
    for (Entry entry : tied.subList(1, tied.size())) {
      winner = entry.peak() < LOWER_PEAK * winner.peak() ? entry : winner;
    }
    return winner;
  }
}
