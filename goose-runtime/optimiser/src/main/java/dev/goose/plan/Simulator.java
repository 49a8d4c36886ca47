package dev.goose.plan;

import dev.goose.internal.plan.simulate.Simulation;

/**
 * Predicts how a plan will run.
 *
 * <p>A job may start once every job that it depends on has ended, and a free worker takes the
 * startable job that is listed first. The job holds the worker for the overhead, the time to fetch
 * each distinct value that it does not write itself, and its tasks' times. A job that waits for
 * room holds up only later jobs that fit the same pools. One that waits for a task's {@code
 * maxConcurrent} holds up none, and pays the overhead again. A job whose tasks all have {@code cpus
 * = 0} holds no core, and starts while the cores are busy.
 */
public final class Simulator {
  private Simulator() {}

  /**
   * Predicts a plan's run on a cluster.
   *
   * @throws IllegalArgumentException naming a task or a job that no worker can run
   */
  public static Prediction predict(Plan plan, Cluster cluster) {
    return Simulation.of(plan, cluster).prediction();
  }
}
