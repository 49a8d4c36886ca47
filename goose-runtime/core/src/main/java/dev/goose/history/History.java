package dev.goose.history;

import dev.goose.cost.CostAnnotator;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.graph.VectorisedCost;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What tasks have cost before. So far it holds each task's latest execution, in memory only. */
public final class History implements CostAnnotator, AutoCloseable {
  private final Map<String, Cost> latest = new ConcurrentHashMap<>();

  private History() {}

  /** Returns at once the history that is kept at a JDBC URL. */
  public static History open(String url) {
    return new History();
  }

  /** Returns at once the history named by {@code GOOSE_STORE}, or else that in {@code .goose/}. */
  public static History openDefault() {
    return new History();
  }

  @Override
  public Estimator lookUp(Collection<String> tasks) {
    return call -> latest.getOrDefault(call.task(), Cost.unknown());
  }

  /** Records the executions of one run. Never blocks or throws. */
  public void record(List<Execution> run) {
    for (Execution execution : run) {
      if (!execution.failed()) {
        Map<Measure, Double> amounts = execution.amounts();
        latest.put(
            execution.call().task(),
            new VectorisedCost(
                amounts.getOrDefault(Measure.SECONDS, Double.NaN),
                amounts.getOrDefault(Measure.CPU_SECONDS, Double.NaN),
                amounts.getOrDefault(Measure.ALLOCATED_BYTES, Double.NaN),
                amounts.getOrDefault(Measure.GPU_SECONDS, Double.NaN),
                Double.NaN,
                amounts.getOrDefault(Measure.OUTPUT_BYTES, Double.NaN)));
      }
    }
  }

  @Override
  public void close() {
    latest.clear();
  }
}
