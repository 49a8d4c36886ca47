package dev.goose.optimise;

import dev.goose.internal.optimise.passes.IndexSort;
import java.util.Comparator;
import java.util.PriorityQueue;

/** The built-in partition strategies. */
enum PartitionStrategies implements PartitionStrategy {
  GREEDY,
  BALANCED,
  CONSECUTIVE;

  /** How many pairs of items a trade may weigh, for each item, before balancing stops. */
  private static final int PAIRS_PER_ITEM = 100;

  @Override
  public int[] partition(double[] weights, int groups) {
    if (this == CONSECUTIVE) {
      return consecutive(weights, groups);
    }
    double[] loads = new double[groups];
    int[] groupOf = greedy(weights, loads);
    long pairs = this == BALANCED ? PAIRS_PER_ITEM * (weights.length + 10L) : 0;
    while (pairs > 0) {
      pairs = trade(weights, groupOf, loads, pairs);
    }
    return groupOf;
  }

  private static int[] consecutive(double[] weights, int groups) {
    double left = 0;
    for (double weight : weights) {
      left += weight;
    }
    int[] groupOf = new int[weights.length];
    int group = 0;
    double load = 0;
    for (int item = 0; item < weights.length; item++) {
      if (load > 0 && group < groups - 1 && load + weights[item] / 2 > left / (groups - group)) {
        left -= load;
        load = 0;
        group++;
      }
      groupOf[item] = group;
      load += weights[item];
    }
    return groupOf;
  }

  private static int[] greedy(double[] weights, double[] loads) {
    PriorityQueue<Integer> lightest =
        new PriorityQueue<>(
            Comparator.<Integer>comparingDouble(group -> loads[group]).thenComparing(g -> g));
    for (int group = 0; group < loads.length; group++) {
      lightest.add(group);
    }
    int[] groupOf = new int[weights.length];
    for (int item : IndexSort.descending(weights)) {
      Integer group = lightest.remove();
      groupOf[item] = group;
      loads[group] += weights[item];
      lightest.add(group);
    }
    return groupOf;
  }

  /**
   * Makes the swap that most lightens the heaviest group, and returns how many pairs may still be
   * weighed: none, if there was no such swap.
   */
  private static long trade(double[] weights, int[] groupOf, double[] loads, long pairs) {
    int heaviest = 0;
    for (int group = 1; group < loads.length; group++) {
      heaviest = loads[group] > loads[heaviest] ? group : heaviest;
    }
    long left = pairs;
    double bestGain = loads[heaviest] * 1e-9;
    int give = -1;
    int take = -1;
    for (int a = 0; a < weights.length && left > 0; a++) {
      if (groupOf[a] == heaviest) {
        left -= weights.length;
        for (int b = 0; b < weights.length; b++) {
          double moved = weights[a] - weights[b];
          double room = loads[heaviest] - loads[groupOf[b]] - moved;
          if (moved > bestGain && room > bestGain) {
            bestGain = Math.min(moved, room);
            give = a;
            take = b;
          }
        }
      }
    }
    if (give < 0) {
      return 0;
    }
    loads[heaviest] -= weights[give] - weights[take];
    loads[groupOf[take]] += weights[give] - weights[take];
    groupOf[give] = groupOf[take];
    groupOf[take] = heaviest;
    return left;
  }
}
