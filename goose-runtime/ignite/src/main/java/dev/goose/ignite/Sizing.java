package dev.goose.ignite;

import dev.goose.graph.Needs;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Demand;
import dev.goose.spi.Demand.Group;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Compares what the runs could use with some workers. There is a core for each call that can start,
 * as long as each would have enough to do. Calls that wait need only some worker that can hold
 * them.
 */
record Sizing(Demand demand) {
  /** A worker takes seconds to start, so a core is asked for only if it has this much to do. */
  private static final double WORTH_A_CORE_SECONDS = 10;

  /** How long calls of unknown cost must wait, before they are taken to be worth more workers. */
  private static final Duration UNKNOWN_WAIT = Duration.ofSeconds(2);

  /** Calls that have waited this long for a core were predicted wrongly. */
  private static final Duration OVERDUE_WAIT = Duration.ofSeconds(30);

  /** A call's heap also has to hold its inputs, and garbage. */
  private static final int MEMORY_MARGIN = 2;

  private static final Comparator<Group> HARDEST_FIRST =
      Comparator.<Group>comparingInt(group -> -group.needs().gpus())
          .thenComparingLong(group -> -group.needs().memory())
          .thenComparingInt(group -> -group.needs().cpus());

  /** What a worker has left. */
  private static final class Room {
    private final WorkerSpec spec;
    private int cores;
    private long memory;
    private int gpus;

    Room(WorkerSpec spec) {
      this.spec = spec;
      cores = spec.cores();
      memory = spec.memory();
      gpus = spec.gpus();
    }

    /** Takes as many of some calls as it can hold, and returns how many are left. */
    int take(Needs needs, int calls) {
      int left = calls;
      while (left > 0
          && spec.fits(needs)
          && cores >= needs.cpus()
          && memory >= needs.memory()
          && gpus >= needs.gpus()) {
        cores -= needs.cpus();
        memory -= needs.memory();
        gpus -= needs.gpus();
        left--;
      }
      return left;
    }
  }

  /** Returns whether history gives the time of all the work. */
  boolean isPredicted() {
    return !Double.isNaN(demand.coreSeconds());
  }

  /** Returns the hardest group that none of some workers can hold. */
  Optional<Group> unfitFor(List<WorkerSpec> workers) {
    return demand.groups().stream()
        .filter(group -> workers.stream().noneMatch(worker -> worker.fits(group.needs())))
        .min(HARDEST_FIRST);
  }

  /** Returns whether some workers can hold every task, and run at once all that can start. */
  boolean isMetBy(List<WorkerSpec> workers) {
    return unfitFor(workers).isEmpty() && overflow(workers, demand.cores()).isEmpty();
  }

  /**
   * Returns what one more worker should have, if it is worth starting. If a task fits no worker,
   * the next can hold every task.
   *
   * @param waited how long calls have been short of cores
   */
  Optional<Shortage> shortageOf(List<WorkerSpec> workers, Duration waited) {
    int cores = coresWorthHaving(waited);
    if (unfitFor(workers).isPresent()) {
      long memory = demand.groups().stream().mapToLong(Sizing::measuredPerCore).max().orElse(0);
      return Optional.of(
          new Shortage(largestNeeds(), isPredicted() ? cores : demand.cores(), memory));
    }
    return overflow(workers, cores);
  }

  private int coresWorthHaving(Duration waited) {
    if (waited.compareTo(isPredicted() ? OVERDUE_WAIT : UNKNOWN_WAIT) > 0) {
      return demand.cores();
    }
    int worthwhile = (int) Math.ceil(demand.coreSeconds() / WORTH_A_CORE_SECONDS); // NaN gives 0.
    return Math.min(demand.cores(), Math.max(1, worthwhile));
  }

  /** Places calls, up to a number of cores, and returns the first that are left without room. */
  private Optional<Shortage> overflow(List<WorkerSpec> workers, int cores) {
    List<Room> rooms = workers.stream().map(Room::new).toList();
    long coresLeft = cores;
    for (Group group : demand.groups().stream().sorted(HARDEST_FIRST).toList()) {
      Needs needs = group.needs();
      int calls =
          needs.waits() ? 0 : (int) Math.min(group.calls(), Math.max(0, coresLeft) / needs.cpus());
      coresLeft -= (long) calls * needs.cpus();
      for (Room room : rooms) {
        calls = room.take(needs, calls);
      }
      if (calls > 0) {
        // A job with one call's GPUs is the likeliest to find a node.
        int wanted = needs.gpus() > 0 ? needs.cpus() : calls * needs.cpus();
        long memory = Math.max(measuredPerCore(group), needs.memory() / needs.cpus());
        return Optional.of(new Shortage(needs, wanted, memory));
      }
    }
    return Optional.empty();
  }

  private Needs largestNeeds() {
    List<Needs> all = demand.groups().stream().map(Group::needs).toList();
    return new Needs(
        all.stream().mapToInt(Needs::cpus).max().orElse(1),
        all.stream().mapToLong(Needs::memory).max().orElse(0),
        all.stream().mapToInt(Needs::gpus).max().orElse(0),
        all.stream().flatMap(needs -> needs.labels().stream()).toList(),
        0);
  }

  private static long measuredPerCore(Group group) {
    return MEMORY_MARGIN * group.memory() / Math.max(1, group.needs().cpus());
  }
}
