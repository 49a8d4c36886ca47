package dev.goose.optimise;

/** Shares independent items among groups, so that the heaviest group is light. */
@FunctionalInterface
public interface PartitionStrategy {
  /** Puts the biggest item left into the smallest group. */
  PartitionStrategy GREEDY = PartitionStrategies.GREEDY;

  /** Starts as {@link #GREEDY} does, then trades items out of the heaviest group. Never worse. */
  PartitionStrategy BALANCED = PartitionStrategies.BALANCED;

  /** Keeps neighbours together, since they often share what they read and who reads them. */
  PartitionStrategy CONSECUTIVE = PartitionStrategies.CONSECUTIVE;

  /** Returns, for each item, a group from 0 to below {@code groups}. */
  int[] partition(double[] weights, int groups);
}
