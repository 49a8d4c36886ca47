package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.flow.Blueprint;
import dev.goose.graph.Needs;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Simulator;
import dev.goose.plan.TaskGraph;
import java.util.Map;
import java.util.stream.IntStream;

/** Measures how fast a driver hands out jobs, and simulates what that allows on 100 workers. */
final class Scale {
  private static final int EMPTY_JOBS = 5_000;
  private static final int WORKERS = 100;
  private static final int TASKS = 100_000;

  private Scale() {}

  /** Returns the jobs that a Goose which fuses nothing gets through in a second. */
  static double jobsEachSecond(Goose unfused) {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Empty");
    var each = pipeline.task("nothing").each(pipeline.input("keys")).returns(in -> null);
    var flow = pipeline.build().bind(IntStream.range(0, EMPTY_JOBS).boxed().toList());
    return EMPTY_JOBS
        / ClusterBenchmark.seconds(
            1, EMPTY_JOBS, () -> ((Map<?, ?>) unfused.run(flow, each)).size());
  }

  static void print(double jobsEachSecond, Cluster measured) {
    System.out.printf(
        "Measured: %,.0f jobs a second, with an overhead of %.2f ms each%n",
        jobsEachSecond, measured.overheadSeconds() * 1e3);
    Cluster cluster =
        Cluster.uniform(WORKERS, measured.overheadSeconds(), measured.bytesPerSecond());
    for (double seconds : new double[] {0.0002, 0.01, 1}) {
      TaskGraph.Builder graph = TaskGraph.builder();
      for (int task = 0; task < TASKS; task++) {
        graph.task("work", seconds, Needs.DEFAULT);
        graph.writes(0, false);
      }
      Plan plan =
          Optimiser.standard(Objective.MAKESPAN).optimise(Plan.unfused(graph.build()), cluster);
      System.out.printf(
          "Simulated: %,d tasks of %s s on %d workers take %.2f s in %,d jobs, which the driver hands out in %.2f s%n",
          TASKS,
          seconds,
          WORKERS,
          Simulator.predict(plan, cluster).makespan(),
          plan.jobs(),
          plan.jobs() / jobsEachSecond);
    }
  }
}
