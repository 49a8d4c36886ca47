package dev.goose.cost;

import dev.goose.graph.Cost;
import dev.goose.graph.Node;
import java.util.OptionalInt;

/** Takes each amount from the first of two estimators that knows it. */
record Fallback(Estimator first, Estimator second) implements Estimator {
  @Override
  public Cost estimate(Call call) {
    return first.estimate(call).orElse(second.estimate(call));
  }

  @Override
  public Cost estimate(Node node, double inputBytes) {
    return first.estimate(node, inputBytes).orElse(second.estimate(node, inputBytes));
  }

  @Override
  public OptionalInt typicalWidth(String task) {
    OptionalInt width = first.typicalWidth(task);
    return width.isPresent() ? width : second.typicalWidth(task);
  }
}
