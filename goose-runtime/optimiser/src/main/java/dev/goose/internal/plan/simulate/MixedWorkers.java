package dev.goose.internal.plan.simulate;

import dev.goose.graph.Needs;
import dev.goose.internal.plan.GraphIndex;
import dev.goose.internal.plan.simulate.CapacityTree.Capacity;
import dev.goose.plan.Cluster;
import dev.goose.plan.TaskGraph;
import dev.goose.plan.WorkerSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Workers that differ in kind, in what is left of them, or in what they hold. A job sets aside the
 * most that any of its tasks needs. It goes to the fastest worker with room, or the cheapest of
 * those; with locality, to one that wrote its inputs, if it would end sooner there.
 */
final class MixedWorkers implements Workers {
  private final MutablePlan mutable;
  private final TaskGraph graph;
  private final PoolFit fit;
  private final List<Machine> machines = new ArrayList<>();
  private final CapacityTree capacity;
  private final Capacity[] wanted;
  private final int[] placedOn;

  private final List<Machine> holders = new ArrayList<>();
  private final int[] countedIn;
  private int count;

  private static final class Machine {
    final int number;
    final int pool;
    final WorkerSpec spec;
    int cores;
    long memory;
    int gpus;
    double localBytes;

    Machine(int number, int pool, WorkerSpec spec) {
      this.number = number;
      this.pool = pool;
      this.spec = spec;
    }
  }

  MixedWorkers(MutablePlan mutable) {
    this.mutable = mutable;
    graph = mutable.graph();
    Cluster cluster = mutable.cluster();
    fit = new PoolFit(graph, cluster);
    List<Cluster.Pool> preferred = new ArrayList<>(cluster.pools());
    preferred.sort(
        Comparator.comparingDouble((Cluster.Pool pool) -> -pool.spec().speed())
            .thenComparingDouble(pool -> pool.spec().price() / pool.spec().cores()));
    for (Cluster.Pool pool : preferred) {
      int index = cluster.pools().indexOf(pool);
      for (int i = 0; i < Math.min(pool.count(), mutable.jobs()); i++) {
        machines.add(new Machine(machines.size(), index, pool.spec()));
      }
    }
    capacity = new CapacityTree(machines.size());
    wanted = new Capacity[mutable.jobs()];
    placedOn = new int[mutable.jobs()];
    countedIn = new int[cluster.locality() ? graph.values() : 0];
  }

  @Override
  public void reset() {
    for (Machine machine : machines) {
      machine.cores = machine.spec.cores();
      machine.memory = machine.spec.memory();
      machine.gpus = machine.spec.gpus();
      updateCapacity(machine);
    }
  }

  @Override
  public long admit(int job) {
    long pools = -1L;
    int cpus = 0;
    long memory = 0;
    int gpus = 0;
    for (int task = mutable.first(job); task != MutablePlan.NONE; task = mutable.next(task)) {
      Needs needs = graph.needs(task);
      pools &= fit.task(task);
      cpus = Math.max(cpus, needs.cpus());
      memory = Math.max(memory, needs.memory());
      gpus = Math.max(gpus, needs.gpus());
    }
    wanted[job] = new Capacity(pools, cpus, memory, gpus);
    return pools;
  }

  @Override
  public boolean needsCore(int job) {
    return wanted[job].cores() > 0;
  }

  @Override
  public int find(int job) {
    int found = capacity.first(wanted[job]);
    if (found == FULL) {
      return FULL;
    }
    locateInputs(job);
    Machine best = machines.get(found);
    for (Machine holder : holders) {
      if (capacity.hasRoom(holder.number, wanted[job])
          && duration(holder, job) < duration(best, job)) {
        best = holder;
      }
    }
    return best.number;
  }

  @Override
  public double occupy(int worker, int job) {
    placedOn[job] = worker;
    adjust(job, -1);
    locateInputs(job);
    return duration(machines.get(worker), job);
  }

  @Override
  public void release(int job) {
    adjust(job, 1);
  }

  @Override
  public WorkerSpec spec(int job) {
    return machines.get(placedOn[job]).spec;
  }

  @Override
  public int cores(int job) {
    return Math.min(wanted[job].cores(), spec(job).cores());
  }

  private void adjust(int job, int sign) {
    Machine machine = machines.get(placedOn[job]);
    machine.cores += sign * cores(job);
    machine.memory += sign * Math.min(wanted[job].memory(), machine.spec.memory());
    machine.gpus += sign * Math.min(wanted[job].gpus(), machine.spec.gpus());
    updateCapacity(machine);
  }

  /** A universal worker gives all that it has of something to a job that asks for more. */
  private void updateCapacity(Machine machine) {
    WorkerSpec spec = machine.spec;
    boolean any = spec.universal();
    capacity.offer(
        machine.number,
        machine.cores == 0 && !graph.hasWaits()
            ? Capacity.NONE
            : new Capacity(
                1L << machine.pool,
                any && machine.cores == spec.cores() ? Integer.MAX_VALUE : machine.cores,
                any && machine.memory == spec.memory() ? Long.MAX_VALUE : machine.memory,
                any && machine.gpus == spec.gpus() ? Integer.MAX_VALUE : machine.gpus));
  }

  private double duration(Machine machine, int job) {
    return mutable.duration(job, machine.spec.speed(), machine.localBytes);
  }

  /** Lists the machines that wrote a job's inputs, each with how many bytes of them. */
  private void locateInputs(int job) {
    if (!mutable.cluster().locality()) {
      return;
    }
    for (Machine holder : holders) {
      holder.localBytes = 0;
    }
    holders.clear();
    count++;
    GraphIndex index = graph.index();
    for (int task = mutable.first(job); task != MutablePlan.NONE; task = mutable.next(task)) {
      for (int i = index.uses().start(task); i < index.uses().end(task); i++) {
        int value = index.uses().at(i);
        int producer = graph.producer(value);
        if (producer >= 0 && mutable.jobOf(producer) != job && countedIn[value] != count) {
          countedIn[value] = count;
          Machine holder = machines.get(placedOn[mutable.jobOf(producer)]);
          if (holder.localBytes == 0) {
            holders.add(holder);
          }
          holder.localBytes += index.size(value);
        }
      }
    }
  }
}
