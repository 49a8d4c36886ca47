package dev.goose.internal.optimise;

import dev.goose.internal.optimise.Candidates.Candidate;
import dev.goose.internal.optimise.passes.Batching;
import dev.goose.internal.optimise.passes.ChainFusion;
import dev.goose.internal.optimise.passes.CriticalPathOrder;
import dev.goose.internal.optimise.passes.JobSplitting;
import dev.goose.internal.optimise.passes.Levels;
import dev.goose.internal.optimise.search.BandSearch;
import dev.goose.internal.optimise.search.LowerBound;
import dev.goose.internal.optimise.search.MakespanSearch;
import dev.goose.internal.optimise.search.Steps;
import dev.goose.optimise.Effort;
import dev.goose.optimise.LinearFusion;
import dev.goose.optimise.Objective;
import dev.goose.optimise.PipelineOptimiser;
import dev.goose.optimise.PipelineTrace;
import dev.goose.plan.Cluster;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The standard optimiser for {@link Objective#MAKESPAN}. It makes plans in rising order of the
 * effort that they take, and stops when one is near the lower bound or the run deserves no more
 * effort.
 */
public final class MakespanOptimiser extends StandardOptimiser {
  /**
   * Planning takes about a thousandth of the run's own time, or up to a fiftieth in a JVM that has
   * just started.
   */
  private static final double STEPS_PER_SECOND = 300_000;

  /** Makespans within this factor are a tie. */
  private static final double TIE = 1.001;

  /** In one heap a high peak can end the run, so more time is given up to avoid it. */
  private static final double SHARED_MEMORY_TIE = 1.02;

  /**
   * A later, more elaborate plan wins a tie only with a peak below this share of an earlier one's.
   */
  private static final double LOWER_PEAK = 0.99;

  /** A search that could not make this many plans would not get far. */
  private static final int PASSES_TO_SEARCH = 20;

  /** The share of the run that a pass must be able to save, if it would take all the steps. */
  private static final double WORTH_A_PASS = 0.05;

  /**
   * A graph too large to search still gets a few tries at bands, if its batches are far above the
   * lower bound.
   */
  private static final int PASSES_FOR_BANDS = 2;

  private static final double FAR = 1.25;

  private static final int SEARCH_STARTS = 3;

  private final Effort effort;

  public MakespanOptimiser(Effort effort) {
    this.effort = effort;
  }

  @Override
  Candidate choose(Candidates candidates, PipelineTrace input, PipelineTrace depthFirst) {
    Cluster cluster = candidates.cluster();
    PipelineTrace chains = byKey(depthFirst, cluster).then(new ChainFusion(), cluster);
    if (chains.plan().jobs() == 1 && cluster.pools().size() == 1) {
      return candidates.add("chains", chains);
    }
    boolean batching = Batching.helps(chains.plan(), cluster);
    if (batching) {
      candidates.add("batches", chains, new Batching(), new ChainFusion());
    }
    Candidate chained = candidates.add("chains", chains);
    double serial =
        cluster.overheadSeconds() + input.plan().graph().totalSeconds() / cluster.topSpeed();
    if (serial * TIE < candidates.quickest().makespan()) {
      candidates.add("one job", chains, new LinearFusion());
    }
    Candidate plain = candidates.quickest();
    Candidate unchanged = candidates.add("unchanged", input);

    double tie = cluster.sharesMemory() ? SHARED_MEMORY_TIE : TIE;
    double goodEnough = tie * LowerBound.of(input.plan().graph(), cluster);
    long steps = Steps.allowed(effort, input.plan(), STEPS_PER_SECOND * plain.makespan());
    double passes = (double) steps / Steps.ofPass(input.plan());
    if (steps >= Steps.WORTH_ORDERING) {
      reorder(candidates, plain, Math.max(tie, 1 + WORTH_A_PASS / Math.max(1, passes)));
    }
    if (steps >= Steps.WORTH_SEARCHING
        && passes >= PASSES_TO_SEARCH
        && !candidates.quickest().endsBy(goodEnough)) {
      construct(candidates, depthFirst, chains, steps);
      search(candidates, steps, goodEnough);
    } else if (batching
        && passes >= PASSES_FOR_BANDS
        && steps >= Steps.WORTH_SEARCHING
        && !candidates.quickest().endsBy(FAR * goodEnough)) {
      candidates.add("early bands", chains, new BandSearch(Levels.EARLY, steps));
    }

    double limit = tie * candidates.quickest().makespan();
    Candidate winner = breakTie(candidates, limit);
    if (!batching && winner.plan().jobs() < chained.plan().jobs()) {
      Candidate split =
          candidates.add(
              winner.trace().name() + ", loosened",
              winner.trace(),
              new JobSplitting(),
              new ChainFusion());
      winner = split.endsBy(limit) ? split : winner;
    }
    boolean worseThanInput =
        unchanged.endsBy(winner.makespan() * (1 - 1e-9)) && unchanged.peak() <= winner.peak();
    return worseThanInput ? unchanged : winner;
  }

  /** Tries other priorities, while the workers are idle for long enough that they could help. */
  private static void reorder(Candidates candidates, Candidate plain, double closeEnough) {
    double goal = closeEnough * plain.boundOnOrders();
    if (!plain.endsBy(goal)
        && !candidates.extend(plain, "urgent first", new CriticalPathOrder(2)).endsBy(goal)) {
      candidates.extend(plain, "long paths first", new CriticalPathOrder());
    }
  }

  /** Spends three tenths of the steps on clustering across levels. */
  private static void construct(
      Candidates candidates, PipelineTrace depthFirst, PipelineTrace chains, long steps) {
    candidates.add("tasks by critical path", depthFirst, new CriticalPathOrder());
    candidates.add("chains by critical path", chains, new CriticalPathOrder());
    candidates.add(
        "chains and hubs", chains, PipelineOptimiser.published(), new CriticalPathOrder());
    candidates.add("early bands", chains, new BandSearch(Levels.EARLY, steps / 10));
    candidates.add("late bands", chains, new BandSearch(Levels.LATE, steps / 10));
    candidates.add("just-in-time bands", chains, new BandSearch(Levels.NEEDED, steps / 10));
  }

  /**
   * Searches briefly from each of the best few plans, to see which deserves the rest of the steps.
   */
  private static void search(Candidates candidates, long steps, double goodEnough) {
    List<Candidate> starts = new ArrayList<>(candidates.all());
    starts.sort(Comparator.comparingDouble(Candidate::makespan));
    double previous = -1;
    int tried = 0;
    for (Candidate start : starts) {
      boolean distinct = start.makespan() > previous;
      if (distinct && tried++ < SEARCH_STARTS && !candidates.quickest().endsBy(goodEnough)) {
        candidates.search(start, new MakespanSearch(steps / 15));
      }
      previous = start.makespan();
    }
    if (!candidates.quickest().endsBy(goodEnough)) {
      candidates.search(candidates.quickest(), new MakespanSearch(steps / 2));
    }
  }

  /** Of the plans that end by a limit, takes the first, unless another has a lower peak. */
  private static Candidate breakTie(Candidates candidates, double limit) {
    List<Candidate> tied = new ArrayList<>();
    for (Candidate candidate : candidates.all()) {
      if (candidate.endsBy(limit)) {
        tied.add(candidate);
      }
    }
    Candidate winner = tied.get(0);
    for (Candidate candidate : tied.subList(1, tied.size())) {
      winner = candidate.peak() < LOWER_PEAK * winner.peak() ? candidate : winner;
    }
    return winner;
  }
}
