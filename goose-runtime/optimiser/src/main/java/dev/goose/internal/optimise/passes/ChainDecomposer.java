package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.Waits;
import dev.goose.internal.plan.simulate.PoolFit;
import dev.goose.optimise.Decomposer;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/**
 * Marks chains: a job follows its only parent where it is that parent's only child, and some worker
 * could run them both. A wait is in no chain, since it would then hold a core.
 */
public final class ChainDecomposer implements Decomposer {
  @Override
  public int[] regions(Plan plan, Cluster cluster) {
    Adjacency parents = plan.links().parents();
    Adjacency children = plan.links().children();
    PoolFit fit = new PoolFit(plan.graph(), cluster);
    int[] heads = new int[plan.jobs()];
    long[] pools = new long[plan.jobs()];
    for (int job = 0; job < heads.length; job++) {
      heads[job] = job;
      pools[job] = fit.job(plan, job);
      if (parents.count(job) == 1) {
        int parent = parents.at(parents.start(job));
        if (children.count(parent) == 1
            && (pools[parent] & pools[job]) != 0
            && (!plan.graph().hasWaits()
                || (Waits.holdsCore(plan, parent) && Waits.holdsCore(plan, job)))) {
          heads[job] = heads[parent];
          pools[job] &= pools[parent];
        }
      }
    }
    return heads;
  }
}
