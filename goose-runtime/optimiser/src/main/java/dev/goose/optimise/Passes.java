package dev.goose.optimise;

import dev.goose.internal.optimise.passes.BandDecomposer;
import dev.goose.internal.optimise.passes.Batching;
import dev.goose.internal.optimise.passes.ChainDecomposer;
import dev.goose.internal.optimise.passes.ChainFusion;
import dev.goose.internal.optimise.passes.CriticalPathOrder;
import dev.goose.internal.optimise.passes.DegreeDecomposer;
import dev.goose.internal.optimise.passes.DepthFirstOrder;
import dev.goose.internal.optimise.passes.ForkJoinDecomposer;
import dev.goose.internal.optimise.passes.FrugalOrder;
import dev.goose.internal.optimise.search.MakespanSearch;
import dev.goose.internal.optimise.search.StorageSearch;

/**
 * The built-in passes, besides {@link LinearFusion}, {@link BranchFusion} and {@link
 * GraphUnpacker}, for use in a {@link PipelineOptimiser}.
 */
public final class Passes {
  private Passes() {}

  /** Marks runs in which each job is its only parent's only child. */
  public static Decomposer chainDecomposer() {
    return new ChainDecomposer();
  }

  /** Marks the children, or the parents, of jobs that have at least some number of them. */
  public static Decomposer degreeDecomposer(int degree) {
    return new DegreeDecomposer(degree);
  }

  /** Marks what lies between a fork and its join, innermost first. */
  public static Decomposer forkJoinDecomposer() {
    return new ForkJoinDecomposer();
  }

  /** Marks bands of levels, each grown while that saves more than it loses. */
  public static Decomposer bandDecomposer() {
    return new BandDecomposer();
  }

  /** Fuses every chain, which needs no costs. */
  public static PlanOptimiser chainFusion() {
    return new ChainFusion();
  }

  /** Fuses neighbours across levels until the overhead is hidden. */
  public static PlanOptimiser batching() {
    return new Batching();
  }

  /** Finishes one result before the next, starting with the branch that needs most storage. */
  public static PlanOptimiser depthFirstOrder() {
    return new DepthFirstOrder();
  }

  /** Always runs the task that adds least to storage. */
  public static PlanOptimiser frugalOrder() {
    return new FrugalOrder();
  }

  /**
   * Lists first the jobs with the longest path ahead of them.
   *
   * @param urgency infinite for that rule alone; with one such as 2, a job moves only if it would
   *     start too late with its path that many times as long
   */
  public static PlanOptimiser criticalPathOrder(double urgency) {
    return new CriticalPathOrder(urgency);
  }

  /** Searches for a shorter run, for some steps as {@link Effort} counts them. */
  public static PlanOptimiser makespanSearch(long steps) {
    return new MakespanSearch(steps);
  }

  /** Searches for a lower peak of storage, for some steps as {@link Effort} counts them. */
  public static PlanOptimiser storageSearch(long steps) {
    return new StorageSearch(steps);
  }
}
