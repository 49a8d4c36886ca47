package dev.goose.graph;

import java.util.OptionalDouble;

/** What something costs in each {@link Dimension}. An unknown amount is not zero. */
public sealed interface Cost permits VectorisedCost {
  /** The cost of which nothing is known. */
  static Cost unknown() {
    return VectorisedCost.UNKNOWN;
  }

  /** Returns a cost that is known in one dimension. */
  static Cost of(Dimension dimension, double amount) {
    return unknown().with(dimension, amount);
  }

  /** Returns the amount in a dimension, if it is known. */
  OptionalDouble get(Dimension dimension);

  /** Returns this cost with one amount replaced; NaN makes it unknown. */
  Cost with(Dimension dimension, double amount);

  /** Returns this cost with its unknown amounts taken from another. */
  Cost orElse(Cost fallback);

  /**
   * Returns the cost of this followed by another: the larger memory, and the sum of everything
   * else. An amount that is unknown in either stays unknown.
   */
  Cost then(Cost next);

  /** The ways in which something can cost. */
  enum Dimension {
    /** Elapsed seconds. */
    TIME,
    /** Seconds of CPU, over all cores. */
    CPU,
    /** Peak bytes of memory. */
    MEMORY,
    /** Seconds of GPU. */
    GPU,
    /** Bytes that an edge carries, or that a node reads. */
    BYTES_MOVED,
    /** Bytes that a node's outputs occupy. */
    BYTES_STORED
  }
}
