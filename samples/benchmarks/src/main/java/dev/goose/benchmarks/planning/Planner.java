package dev.goose.benchmarks.planning;

import dev.goose.graph.Graph;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Culling;
import dev.goose.plan.Plan;
import java.util.Arrays;
import java.util.List;

/** Plans one graph several times, in a JVM of its own. */
public final class Planner {
  private Planner() {}

  /**
   * Takes a shape, a number of nodes, whether they have costs, the seconds of a job's overhead, and
   * a number of rounds. Prints the first round's seconds, the median of the later half's, and the
   * jobs.
   */
  public static void main(String[] args) {
    int size = Integer.parseInt(args[1]);
    Graph graph = Shape.valueOf(args[0]).graph(size, Boolean.parseBoolean(args[2]));
    Cluster cluster = Cluster.uniform(16, Double.parseDouble(args[3]), 125e6);
    double[] seconds = new double[Integer.parseInt(args[4])];
    int jobs = 0;
    for (int round = 0; round < seconds.length; round++) {
      long start = System.nanoTime();
      Plan culled = Plan.of(Culling.keep(graph, List.of("t" + (size - 1))));
      jobs = Optimiser.standard(Objective.MAKESPAN).optimise(culled, cluster).jobs();
      seconds[round] = (System.nanoTime() - start) / 1e9;
    }
    double[] warm = Arrays.stream(seconds).skip(seconds.length / 2).sorted().toArray();
    System.out.println(seconds[0] + " " + warm[warm.length / 2] + " " + jobs);
  }
}
