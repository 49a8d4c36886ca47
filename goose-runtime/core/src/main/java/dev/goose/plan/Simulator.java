package dev.goose.plan;

/** Predicts how a plan will run. */
public final class Simulator {
  private Simulator() {}

  /** Predicts a plan's makespan from its total work, and its peak from all that it writes. */
  public static Prediction predict(Plan plan, Cluster cluster) {
    TaskGraph graph = plan.graph();
    double bytes = 0;
    for (int value = 0; value < graph.values(); value++) {
      bytes += graph.producer(value) < 0 ? 0 : graph.bytes(value);
    }
    double work = graph.totalSeconds() + plan.jobs() * cluster.overheadSeconds();
    return new Prediction(work / Math.max(1, Math.min(cluster.cores(), plan.jobs())), bytes);
  }
}
