package dev.goose.internal.optimise;

import dev.goose.internal.optimise.Candidates.Candidate;
import dev.goose.internal.optimise.passes.Batching;
import dev.goose.internal.optimise.passes.ChainFusion;
import dev.goose.internal.optimise.passes.CriticalPathOrder;
import dev.goose.internal.optimise.passes.DepthFirstOrder;
import dev.goose.internal.optimise.passes.FrugalOrder;
import dev.goose.internal.optimise.search.Steps;
import dev.goose.internal.optimise.search.StorageGoal;
import dev.goose.internal.optimise.search.StorageSearch;
import dev.goose.optimise.Effort;
import dev.goose.optimise.Objective;
import dev.goose.optimise.PipelineTrace;
import dev.goose.plan.Cluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The standard optimiser for {@link Objective#STORAGE}. No one order wins everywhere, so it tries
 * several on the cluster's own workers, and searches from the best.
 */
public final class StorageOptimiser extends StandardOptimiser {
  /**
   * Planning takes about a hundredth of the run's own time: whoever asks for a low peak will wait a
   * little.
   */
  private static final double STEPS_PER_SECOND = 4_000_000;

  private static final int SEARCH_STARTS = 3;

  private final Effort effort;

  public StorageOptimiser(Effort effort) {
    this.effort = effort;
  }

  @Override
  Candidate choose(Candidates candidates, PipelineTrace input, PipelineTrace depthFirst) {
    Cluster cluster = candidates.cluster();
    addOrder(candidates, "depth first", depthFirst);
    long steps =
        Steps.allowed(effort, input.plan(), STEPS_PER_SECOND * candidates.quickest().makespan());
    long passes = steps / Steps.ofPass(input.plan());
    Candidate unchanged = candidates.add("unchanged", input);
    StorageGoal goal = new StorageGoal(unchanged.peak(), unchanged.makespan());
    Comparator<Candidate> cheaper =
        Comparator.comparingDouble(candidate -> goal.cost(candidate.peak(), candidate.makespan()));
    if (steps >= Steps.WORTH_ORDERING && passes >= 1) {
      addOrder(candidates, "strictly depth first", input.then(new DepthFirstOrder(false), cluster));
      addOrder(candidates, "least growth", input.then(new FrugalOrder(), cluster));
    }
    if (steps >= Steps.WORTH_ORDERING && cluster.cores() > 1) {
      for (Candidate candidate : best(candidates, cheaper, Math.max(1, passes / 2))) {
        candidates.extend(candidate, "due first", new CriticalPathOrder(1));
        candidates.extend(candidate, "urgent first", new CriticalPathOrder(2));
      }
    }
    if (steps >= Steps.WORTH_SEARCHING && passes >= SEARCH_STARTS) {
      for (Candidate candidate : best(candidates, cheaper, SEARCH_STARTS)) {
        candidates.search(candidate, new StorageSearch(steps / 8, goal));
      }
      candidates.search(
          Collections.min(candidates.all(), cheaper), new StorageSearch(steps * 5 / 8, goal));
    }
    Candidate best = Collections.min(candidates.all(), cheaper);
    Candidate fused = candidates.extend(best, "chains fused", new ChainFusion());
    return cheaper.compare(fused, best) <= 0 ? fused : best;
  }

  private static void addOrder(Candidates candidates, String name, PipelineTrace ordered) {
    if (Batching.helps(ordered.plan(), candidates.cluster())) {
      candidates.add(name + ", batched", ordered, new ChainFusion(), new Batching());
    }
    candidates.add(name, ordered);
  }

  private static List<Candidate> best(
      Candidates candidates, Comparator<Candidate> cheaper, long most) {
    List<Candidate> all = new ArrayList<>(candidates.all());
    all.sort(cheaper);
    return all.subList(0, (int) Math.min(most, all.size()));
  }
}
