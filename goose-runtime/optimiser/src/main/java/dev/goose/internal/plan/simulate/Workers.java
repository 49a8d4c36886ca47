package dev.goose.internal.plan.simulate;

import dev.goose.plan.Cluster;
import dev.goose.plan.TaskGraph;
import dev.goose.plan.WorkerSpec;

/** What is free in a cluster, as a {@link Simulation} goes on. */
sealed interface Workers permits Workers.Interchangeable, MixedWorkers {
  /** No worker has room. */
  int FULL = -1;

  static Workers of(MutablePlan mutable) {
    Cluster cluster = mutable.cluster();
    WorkerSpec spec = cluster.pools().get(0).spec();
    TaskGraph graph = mutable.graph();
    boolean oneCoreEach =
        graph.ordinary() || (spec.universal() && spec.cores() == 1 && !graph.hasWaits());
    return cluster.pools().size() == 1 && oneCoreEach && !cluster.locality()
        ? new Interchangeable(mutable, spec)
        : new MixedWorkers(mutable);
  }

  /** Makes every worker idle. */
  void reset();

  /**
   * Notes that a job may start, and returns the pools that it fits, as {@link PoolFit} gives them.
   */
  long admit(int job);

  /** Returns whether a job that has been admitted needs a core. */
  boolean needsCore(int job);

  /** Returns the best worker that has room for a job now, or {@link #FULL}. */
  int find(int job);

  /** Starts a job on a worker, and returns how long it takes there. */
  double occupy(int worker, int job);

  void release(int job);

  /** Returns the kind of worker that a job was started on. */
  WorkerSpec spec(int job);

  /** Returns how many cores a job was given, which is none if it only waits. */
  int cores(int job);

  /** Workers among which it makes no difference where a job runs, so a count is enough. */
  final class Interchangeable implements Workers {
    private final MutablePlan mutable;
    private final WorkerSpec spec;
    private final int cores;
    private int free;

    private Interchangeable(MutablePlan mutable, WorkerSpec spec) {
      this.mutable = mutable;
      this.spec = spec;
      cores = mutable.cluster().cores();
    }

    @Override
    public void reset() {
      free = cores;
    }

    @Override
    public long admit(int job) {
      return 1;
    }

    @Override
    public boolean needsCore(int job) {
      return true;
    }

    @Override
    public int find(int job) {
      return free > 0 ? 0 : FULL;
    }

    @Override
    public double occupy(int worker, int job) {
      free--;
      return mutable.duration(job, spec.speed(), 0);
    }

    @Override
    public void release(int job) {
      free++;
    }

    @Override
    public WorkerSpec spec(int job) {
      return spec;
    }

    @Override
    public int cores(int job) {
      return 1;
    }
  }
}
