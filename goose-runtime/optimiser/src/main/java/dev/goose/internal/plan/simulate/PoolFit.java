package dev.goose.internal.plan.simulate;

import dev.goose.graph.Needs;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;

/**
 * Which of a cluster's pools can run what, as a bit for each pool. A job runs its tasks one after
 * another, so it fits the pools that all of them fit.
 */
public final class PoolFit {
  private final TaskGraph graph;
  private final Cluster cluster;
  private final long everywhere;
  private final boolean unrestricted;

  /** Each task's pools, or 0 until they are asked for. */
  private final long[] known;

  /** Prepares to place a graph's tasks on a cluster. */
  public PoolFit(TaskGraph graph, Cluster cluster) {
    this.graph = graph;
    this.cluster = cluster;
    everywhere = -1L >>> (Long.SIZE - cluster.pools().size());
    boolean universal = true;
    for (Cluster.Pool pool : cluster.pools()) {
      universal &= pool.spec().universal();
    }
    unrestricted = universal || graph.ordinary();
    known = new long[unrestricted ? 0 : graph.tasks()];
  }

  /**
   * Returns the pools that can run a task.
   *
   * @throws IllegalArgumentException naming the task and its needs, if there is none
   */
  public long task(int task) {
    if (unrestricted) {
      return everywhere;
    } else if (known[task] == 0) {
      known[task] = pools(task);
    }
    return known[task];
  }

  private long pools(int task) {
    Needs needs = graph.needs(task);
    long pools = 0;
    for (int pool = 0; pool < cluster.pools().size(); pool++) {
      pools |= cluster.pools().get(pool).spec().fits(needs) ? 1L << pool : 0;
    }
    if (pools == 0) {
      throw new IllegalArgumentException(
          "No worker can run '%s', which needs %s cores, %s of memory, %s GPUs and the labels %s"
              .formatted(
                  graph.id(task),
                  needs.cpus(),
                  Quantities.formatBytes((double) needs.memory()),
                  needs.gpus(),
                  needs.labels()));
    }
    return pools;
  }

  /** Returns the pools that can run a job; there may be none. */
  public long job(Plan plan, int job) {
    long pools = everywhere;
    for (int position = plan.start(job); !unrestricted && position < plan.end(job); position++) {
      pools &= task(plan.taskAt(position));
    }
    return pools;
  }

  /** Returns the number of cores in some pools. */
  public int cores(long pools) {
    int cores = 0;
    for (long rest = pools; rest != 0; rest &= rest - 1) {
      Cluster.Pool pool = cluster.pools().get(Long.numberOfTrailingZeros(rest));
      cores += pool.count() * pool.spec().cores();
    }
    return cores;
  }
}
