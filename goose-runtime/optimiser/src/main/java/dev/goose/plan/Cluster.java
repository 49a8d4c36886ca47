package dev.goose.plan;

import java.util.List;

/**
 * The workers that a plan is made for.
 *
 * @param overheadSeconds what each job costs before it does any work
 * @param bytesPerSecond how fast a job fetches values; infinite where memory is shared
 * @param locality whether a job goes to the worker that holds most of what it reads, and fetches
 *     nothing that was written there
 */
public record Cluster(
    List<Pool> pools, double overheadSeconds, double bytesPerSecond, boolean locality) {
  /** The most cores that a cluster may have. */
  private static final int MAX_CORES = 1_000_000;

  /** The most kinds of worker that a cluster may have. */
  public static final int MAX_POOLS = Long.SIZE;

  /** Some workers of one kind. */
  public record Pool(WorkerSpec spec, int count) {
    /** Refuses an empty pool. */
    public Pool {
      require(count >= 1, "the number of workers must be at least 1", count);
    }
  }

  /** Refuses amounts that no cluster could have. */
  public Cluster {
    pools = List.copyOf(pools);
    require(
        !pools.isEmpty() && pools.size() <= MAX_POOLS,
        "the number of kinds of worker must be from 1 to " + MAX_POOLS,
        pools.size());
    require(cores(pools) <= MAX_CORES, "cores must be at most " + MAX_CORES, cores(pools));
    require(
        overheadSeconds >= 0 && Double.isFinite(overheadSeconds),
        "the overhead must not be negative",
        overheadSeconds);
    require(bytesPerSecond >= 1e-6, "the bandwidth must be at least 1e-6", bytesPerSecond);
  }

  /** Returns one machine whose threads share memory. A task may take several of them. */
  public static Cluster local(int threads, double overheadSeconds) {
    List<Pool> machine = List.of(new Pool(WorkerSpec.universal(threads), 1));
    return new Cluster(machine, overheadSeconds, Double.POSITIVE_INFINITY, false);
  }

  /** Returns identical workers that each run one job at a time, of any kind. */
  public static Cluster uniform(int workers, double overheadSeconds, double bytesPerSecond) {
    List<Pool> pools = List.of(new Pool(WorkerSpec.universal(1), workers));
    return new Cluster(pools, overheadSeconds, bytesPerSecond, false);
  }

  /** Returns this cluster with other workers. */
  public Cluster withPools(List<Pool> pools) {
    return new Cluster(pools, overheadSeconds, bytesPerSecond, locality);
  }

  /** Returns this cluster with data locality on or off. */
  public Cluster withLocality(boolean locality) {
    return new Cluster(pools, overheadSeconds, bytesPerSecond, locality);
  }

  /** Returns the number of cores, which is the most jobs that can run at once. */
  public int cores() {
    return (int) cores(pools);
  }

  /** Returns whether values pass between jobs at no cost. */
  public boolean sharesMemory() {
    return bytesPerSecond == Double.POSITIVE_INFINITY;
  }

  /** Returns the seconds of work that all the cores together do in a second. */
  public double throughput() {
    double throughput = 0;
    for (Pool pool : pools) {
      throughput += pool.spec().speed() * pool.spec().cores() * pool.count();
    }
    return throughput;
  }

  /** Returns the speed of the fastest worker. */
  public double topSpeed() {
    double speed = 0;
    for (Pool pool : pools) {
      speed = Math.max(speed, pool.spec().speed());
    }
    return speed;
  }

  /** Returns the price of all the workers for an hour. */
  public double price() {
    double price = 0;
    for (Pool pool : pools) {
      price += pool.count() * pool.spec().price();
    }
    return price;
  }

  private static long cores(List<Pool> pools) {
    long cores = 0;
    for (Pool pool : pools) {
      cores += Math.min((long) pool.count() * pool.spec().cores(), Integer.MAX_VALUE);
    }
    return cores;
  }

  private static void require(boolean holds, String rule, Number found) {
    if (!holds) {
      throw new IllegalArgumentException("In a cluster, " + rule + ", but is " + found);
    }
  }
}
