package dev.goose.plan;

/** What is free in a cluster, as a {@link Simulation} goes on. */
sealed interface Workers permits Workers.Interchangeable, Machines {
  /** No worker has room. */
  int FULL = -1;

  static Workers of(Draft draft) {
    Cluster cluster = draft.cluster();
    WorkerSpec spec = cluster.pools().get(0).spec();
    boolean oneCoreEach = draft.graph().ordinary() || (spec.universal() && spec.cores() == 1);
    return cluster.pools().size() == 1 && oneCoreEach && !cluster.locality()
        ? new Interchangeable(draft, spec)
        : new Machines(draft);
  }

  /** Makes every worker idle. */
  void reset();

  /** Notes that a job may start, and returns the pools that it fits, as {@link Fit} gives them. */
  long admit(int job);

  /** Returns the best worker that has room for a job now, or {@link #FULL}. */
  int find(int job);

  /** Starts a job on a worker, and returns how long it takes there. */
  double occupy(int worker, int job);

  void release(int job);

  /** Returns the kind of worker that a job was started on. */
  WorkerSpec spec(int job);

  /** Returns how many cores a job was given. */
  int cores(int job);

  /** Workers among which it makes no difference where a job runs, so a count is enough. */
  final class Interchangeable implements Workers {
    private final Draft draft;
    private final WorkerSpec spec;
    private final int cores;
    private int free;

    private Interchangeable(Draft draft, WorkerSpec spec) {
      this.draft = draft;
      this.spec = spec;
      cores = draft.cluster().cores();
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
    public int find(int job) {
      return free > 0 ? 0 : FULL;
    }

    @Override
    public double occupy(int worker, int job) {
      free--;
      return draft.duration(job, spec.speed(), 0);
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
