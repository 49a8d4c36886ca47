package dev.goose.plan;

import dev.goose.graph.Needs;
import dev.goose.plan.Vacancies.Room;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Workers that differ in kind, in what is left of them, or in what they hold. A job sets aside the
 * most that any of its tasks needs. It goes to the fastest worker with room, or the cheapest of
 * those; with locality, to one that wrote its inputs, if it would end sooner there.
 */
final class Machines implements Workers {
  private final Draft draft;
  private final TaskGraph graph;
  private final Fit fit;
  private final List<Machine> machines = new ArrayList<>();
  private final Vacancies vacancies;
  private final Room[] wanted;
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
    double bytesAtHand;

    Machine(int number, int pool, WorkerSpec spec) {
      this.number = number;
      this.pool = pool;
      this.spec = spec;
    }
  }

  Machines(Draft draft) {
    this.draft = draft;
    graph = draft.graph();
    Cluster cluster = draft.cluster();
    fit = new Fit(graph, cluster);
    List<Cluster.Pool> preferred = new ArrayList<>(cluster.pools());
    preferred.sort(
        Comparator.comparingDouble((Cluster.Pool pool) -> -pool.spec().speed())
            .thenComparingDouble(pool -> pool.spec().price() / pool.spec().cores()));
    for (Cluster.Pool pool : preferred) {
      int index = cluster.pools().indexOf(pool);
      for (int i = 0; i < Math.min(pool.count(), draft.jobs()); i++) {
        machines.add(new Machine(machines.size(), index, pool.spec()));
      }
    }
    vacancies = new Vacancies(machines.size());
    wanted = new Room[draft.jobs()];
    placedOn = new int[draft.jobs()];
    countedIn = new int[cluster.locality() ? graph.values() : 0];
  }

  @Override
  public void reset() {
    for (Machine machine : machines) {
      machine.cores = machine.spec.cores();
      machine.memory = machine.spec.memory();
      machine.gpus = machine.spec.gpus();
      advertise(machine);
    }
  }

  @Override
  public long admit(int job) {
    long pools = -1L;
    int cpus = 1;
    long memory = 0;
    int gpus = 0;
    for (int task = draft.first(job); task != Draft.NONE; task = draft.next(task)) {
      Needs needs = graph.needs(task);
      pools &= fit.task(task);
      cpus = Math.max(cpus, needs.cpus());
      memory = Math.max(memory, needs.memory());
      gpus = Math.max(gpus, needs.gpus());
    }
    wanted[job] = new Room(pools, cpus, memory, gpus);
    return pools;
  }

  @Override
  public int find(int job) {
    int found = vacancies.first(wanted[job]);
    if (found == FULL) {
      return FULL;
    }
    locateInputs(job);
    Machine best = machines.get(found);
    for (Machine holder : holders) {
      if (vacancies.hasRoom(holder.number, wanted[job])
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
    advertise(machine);
  }

  /** A universal worker gives all that it has of something to a job that asks for more. */
  private void advertise(Machine machine) {
    WorkerSpec spec = machine.spec;
    boolean any = spec.universal();
    vacancies.offer(
        machine.number,
        machine.cores == 0
            ? Room.NONE
            : new Room(
                1L << machine.pool,
                any && machine.cores == spec.cores() ? Integer.MAX_VALUE : machine.cores,
                any && machine.memory == spec.memory() ? Long.MAX_VALUE : machine.memory,
                any && machine.gpus == spec.gpus() ? Integer.MAX_VALUE : machine.gpus));
  }

  private double duration(Machine machine, int job) {
    return draft.duration(job, machine.spec.speed(), machine.bytesAtHand);
  }

  /** Lists the machines that wrote a job's inputs, each with how many bytes of them. */
  private void locateInputs(int job) {
    if (!draft.cluster().locality()) {
      return;
    }
    for (Machine holder : holders) {
      holder.bytesAtHand = 0;
    }
    holders.clear();
    count++;
    Wiring wiring = graph.wiring();
    for (int task = draft.first(job); task != Draft.NONE; task = draft.next(task)) {
      for (int i = wiring.uses().start(task); i < wiring.uses().end(task); i++) {
        int value = wiring.uses().at(i);
        int producer = graph.producer(value);
        if (producer >= 0 && draft.jobOf(producer) != job && countedIn[value] != count) {
          countedIn[value] = count;
          Machine holder = machines.get(placedOn[draft.jobOf(producer)]);
          if (holder.bytesAtHand == 0) {
            holders.add(holder);
          }
          holder.bytesAtHand += wiring.size(value);
        }
      }
    }
  }
}
