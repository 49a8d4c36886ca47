package dev.goose.plan;

/** Predicts how a plan will run, by the rules that {@link Simulation} states. */
public final class Simulator {
  private static final double HOUR = 3600;

  private Simulator() {}

  /**
   * Predicts a plan's run on a cluster.
   *
   * @throws IllegalArgumentException naming a task or a job that no worker can run
   */
  public static Prediction predict(Plan plan, Cluster cluster) {
    return predict(play(plan, cluster));
  }

  /**
   * Sums up a schedule that {@link #play} returned.
   *
   * @hidden
   */
  public static Prediction predict(Simulation simulation) {
    TaskGraph graph = simulation.draft().graph();

    double peak = Double.NaN;
    if (graph.wiring().sized()) {
      StorageProfile profile = new StorageProfile(simulation);
      profile.follow();
      peak = profile.peak();
    }
    if (Double.isNaN(graph.totalSeconds())) {
      return new Prediction(Double.NaN, peak, Double.NaN, Double.NaN);
    }

    double workerSeconds = 0;
    double money = 0;
    for (int job = 0; job < simulation.draft().jobs(); job++) {
      double held = simulation.coreSeconds(job);
      WorkerSpec spec = simulation.spec(job);
      workerSeconds += held;
      money += held / HOUR * spec.price() / spec.cores();
    }
    return new Prediction(simulation.makespan(), peak, workerSeconds, money);
  }

  /**
   * Returns the schedule of a plan's jobs.
   *
   * @throws IllegalArgumentException naming a task or a job that no worker can run
   * @hidden
   */
  public static Simulation play(Plan plan, Cluster cluster) {
    Simulation simulation = new Simulation(new Draft(plan, cluster, 0));
    if (simulation.play() == Double.POSITIVE_INFINITY) {
      Fit fit = new Fit(plan.graph(), cluster);
      for (int job = 0; job < plan.jobs(); job++) {
        if (fit.job(plan, job) == 0) {
          String task = plan.graph().id(plan.taskAt(plan.start(job)));
          throw new IllegalArgumentException(
              "No one worker can run all the tasks that are fused with '" + task + "'");
        }
      }
      throw new IllegalArgumentException("The costs are too large to add up");
    }
    return simulation;
  }
}
