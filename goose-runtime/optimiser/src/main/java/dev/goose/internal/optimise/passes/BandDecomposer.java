package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.optimise.Decomposer;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/**
 * Marks bands of consecutive levels. A band grows while it keeps its parallelism, or while the
 * overhead and transfers that it saves outweigh what it loses.
 */
public final class BandDecomposer implements Decomposer {
  @Override
  public int[] regions(Plan plan, Cluster cluster) {
    Bands bands = new Bands(plan, cluster, Levels.EARLY);
    Adjacency levels = bands.levels();
    boolean[] cuts = bands.cuts();
    int[] labels = new int[plan.jobs()];
    int band = 0;
    for (int level = 0; level < cuts.length; level++) {
      band = cuts[level] ? level : band;
      for (int i = levels.start(level); i < levels.end(level); i++) {
        labels[levels.at(i)] = band;
      }
    }
    return labels;
  }
}
