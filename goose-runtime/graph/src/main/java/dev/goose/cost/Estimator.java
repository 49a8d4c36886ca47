package dev.goose.cost;

import dev.goose.graph.Cost;
import dev.goose.graph.Node;
import java.util.OptionalInt;

/**
 * Estimates calls of the tasks that were {@linkplain CostAnnotator#lookUp looked up}. It is asked
 * about every key of a fan-out, from any thread, so it must be quick and thread-safe.
 */
@FunctionalInterface
public interface Estimator {
  /**
   * Returns a call's time, CPU, memory, GPU time and result size ({@code BYTES_STORED}), each where
   * it is known. A call with no input size, key or parameters gets the task's typical cost.
   */
  Cost estimate(Call call);

  /** Returns the cost of a graph's node, for one key if it fans out. */
  default Cost estimate(Node node, double inputBytes) {
    return estimate(Call.of(node.task(), inputBytes));
  }

  /** Returns how many times a run typically calls a task, which is the width of its fan-out. */
  default OptionalInt typicalWidth(String task) {
    return OptionalInt.empty();
  }
}
