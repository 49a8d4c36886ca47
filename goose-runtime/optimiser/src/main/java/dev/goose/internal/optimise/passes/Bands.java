package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.optimise.PartitionStrategy;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/**
 * Cuts a plan's levels into bands. No path leaves a band and comes back, so a band's connected
 * components can be packed into jobs in any way without making a cycle.
 */
public final class Bands {
  /** A job that is this many times as long as the overhead gains nothing by growing. */
  static final double TARGET_OVERHEADS = 200;

  /** With this many components for each core, a band balances however they are packed. */
  private static final double COMPONENTS_PER_CORE = 8;

  private final Plan plan;
  private final Cluster cluster;
  private final Adjacency levels;
  private final Components components;

  /** How a band's components become jobs. */
  public record Packing(PartitionStrategy strategy, Components.Width width) {}

  public Bands(Plan plan, Cluster cluster, Levels levels) {
    this.plan = plan;
    this.cluster = cluster;
    this.levels = levels.jobs(plan);
    components = new Components(plan, cluster);
  }

  Adjacency levels() {
    return levels;
  }

  /**
   * Returns whether each level starts a band. A band takes the next level while that leaves it
   * plenty of parallelism, or costs less than the overhead and transfers that it saves.
   */
  public boolean[] cuts() {
    boolean[] cuts = new boolean[levels.rows()];
    for (int level = 0; level < cuts.length; level++) {
      cuts[level] = level == 0 || !extend(level);
      if (cuts[level]) {
        components.clear();
        add(level);
      }
    }
    return cuts;
  }

  /** Returns the plan with each band packed in the way that is given for its first level. */
  public Plan fuse(boolean[] cuts, Packing[] packings) {
    int[] ranks = new int[plan.jobs()];
    for (int level = 0; level < cuts.length; ) {
      Packing packing = packings[level];
      components.clear();
      do {
        add(level++);
      } while (level < cuts.length && !cuts[level]);
      components.pack(packing.strategy(), packing.width(), ranks);
    }
    return plan.regroup(ranks);
  }

  private boolean extend(int level) {
    double total = 0;
    double largest = 0;
    for (int i = levels.start(level); i < levels.end(level); i++) {
      total += components.alone(levels.at(i));
      largest = Math.max(largest, components.alone(levels.at(i)));
    }
    double apart = bandSeconds() + seconds(levels.count(level), total, largest);
    add(level);
    boolean plenty =
        components.largest() * COMPONENTS_PER_CORE * cluster.cores() <= components.total();
    boolean small = components.largest() <= TARGET_OVERHEADS * cluster.overheadSeconds();
    return components.placeable() && (plenty || (small && bandSeconds() <= apart));
  }

  private double bandSeconds() {
    return seconds(components.count(), components.total(), components.largest());
  }

  /** Estimates a band's time: with more components than cores, the last may stick out by half. */
  private double seconds(int count, double total, double largest) {
    double shared = count <= cluster.cores() ? 0 : total / cluster.cores() + total / count / 2;
    return cluster.overheadSeconds() + Math.max(largest, shared);
  }

  private void add(int level) {
    for (int i = levels.start(level); i < levels.end(level); i++) {
      components.add(levels.at(i));
    }
  }
}
