package dev.goose.optimise;

import dev.goose.plan.Prediction;
import java.util.Comparator;

/** Orders predictions from better to worse, so that the best of several plans can be picked. */
@FunctionalInterface
public interface CostComparator extends Comparator<Prediction> {
  /** The shorter run, and then the lower peak. */
  CostComparator MAKESPAN =
      (a, b) -> inTurn(a.makespan(), b.makespan(), a.peakBytes(), b.peakBytes());

  /** The lower peak, and then the shorter run. */
  CostComparator STORAGE =
      (a, b) -> inTurn(a.peakBytes(), b.peakBytes(), a.makespan(), b.makespan());

  /** The less time for which cores are held, and then the shorter run. */
  CostComparator WORKER_TIME =
      (a, b) -> inTurn(a.workerSeconds(), b.workerSeconds(), a.makespan(), b.makespan());

  /** The lower price of the time for which cores are held, and then the shorter run. */
  CostComparator MONEY = (a, b) -> inTurn(a.money(), b.money(), a.makespan(), b.makespan());

  private static int inTurn(double a, double b, double thenA, double thenB) {
    // Sums of the same amounts in another order differ in their last bits, and are a tie.
    int order = Float.compare((float) a, (float) b);
    return order != 0 ? order : Float.compare((float) thenA, (float) thenB);
  }
}
