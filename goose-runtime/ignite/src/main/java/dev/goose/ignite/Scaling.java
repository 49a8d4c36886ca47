package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.graph.Needs;
import dev.goose.ignite.Members.Member;
import dev.goose.ignite.WorkerPool.Entry;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Demand;
import dev.goose.spi.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Starts the workers that the runs could use, and releases those that they can spare. A {@link
 * Supervisor}'s thread runs it.
 */
final class Scaling implements Runnable {
  /** How to get a worker for a task that none can hold. */
  static final String ADVICE = "give more with cores(), memory(), gpus() or labels()";

  /** Is set once the cluster has a Goose. */
  volatile @Nullable Workload workload;

  private final WorkerPool pool;
  private final Duration keepIdle;
  private final Stopwatch shortOfCores;

  /**
   * Why no worker will come for some needs, until a run that has them has been told. The next run
   * then has a new try. Meanwhile they are left out of the demand.
   */
  private final Map<Needs, String> refusals = new ConcurrentHashMap<>();

  Scaling(WorkerPool pool, Duration keepIdle) {
    this.pool = pool;
    this.keepIdle = keepIdle;
    shortOfCores = pool.newStopwatch();
  }

  /** Throws if no worker will come for one of a run's needs. Safe on any thread. */
  void check(Set<Needs> needs) {
    List<String> reasons = needs.stream().map(refusals::remove).filter(Objects::nonNull).toList();
    if (!reasons.isEmpty()) {
      throw new GooseException(reasons.get(0));
    }
  }

  @Override
  public void run() {
    Workload runs = workload;
    if (runs == null) {
      return;
    }
    pool.entries().forEach(entry -> drainIfExpiring(entry, runs));
    List<Demand.Group> groups = runs.demand().groups();
    refusals
        .keySet()
        .removeIf(
            needs ->
                groups.stream().noneMatch(group -> group.needs().equals(needs))
                    || specs().stream().anyMatch(worker -> worker.fits(needs)));
    List<Demand.Group> open =
        groups.stream().filter(group -> !refusals.containsKey(group.needs())).toList();
    Sizing sizing = new Sizing(new Demand(open));
    try {
      grow(sizing, runs);
    } catch (RuntimeException e) {
      open.forEach(group -> refuse(group, e.toString()));
    }
    shrink(sizing, runs);
  }

  private void refuse(Demand.Group group, String why) {
    refusals.put(group.needs(), why);
    pool.forgetFailures(); // A worker for other needs may yet start.
  }

  /**
   * Workers that start together reach their limit together, and would lose all that they had made.
   */
  private void drainIfExpiring(Entry entry, Workload runs) {
    Member member = entry.member();
    if (member == null) {
      return;
    }
    if (entry.drain != null) {
      // One that was lost meanwhile stays until it is known why. After a drain that failed, it
      // stays for as long as a run needs it.
      if (entry.drain.isDone()
          && entry.isPresent()
          && (!entry.drain.isCompletedExceptionally() || runs.release(member.address()))) {
        pool.stop(entry);
      }
    } else if (entry.process.isExpiring()) {
      Node.LOG.log(
          System.Logger.Level.INFO,
          entry.process + " is near its time limit, and is handing its values to the driver");
      entry.drain =
          runs.drain(member.address())
              .whenComplete(
                  (done, fault) -> {
                    if (fault != null) {
                      Node.LOG.log(
                          System.Logger.Level.WARNING, entry.process + " was not drained", fault);
                    }
                  });
    }
  }

  private void grow(Sizing sizing, Workload runs) {
    WorkerSpec largest = pool.launcher.largest();
    Optional<Demand.Group> tooLarge = sizing.unfitFor(List.of(largest));
    if (tooLarge.isPresent()) {
      refuseAsTooLarge(tooLarge.get(), "a worker can have at most " + describe(largest));
      return;
    }
    // A wait in the queue says nothing against a prediction.
    shortOfCores.runIf(!sizing.isMetBy(specs()) && (!sizing.isPredicted() || isSettled()));
    while (true) {
      List<WorkerSpec> workers = specs();
      Optional<Shortage> shortage = sizing.shortageOf(workers, shortOfCores.elapsed());
      if (shortage.isEmpty()) {
        return;
      }
      WorkerSpec size = pool.launcher.sizeFor(shortage.get());
      if (!pool.start(size)) {
        sizing.unfitFor(workers).ifPresent(group -> makeRoom(group, size, runs));
        return;
      }
    }
  }

  /** Frees a place for a larger worker, or refuses a group that no worker will ever hold. */
  private void makeRoom(Demand.Group group, WorkerSpec larger, Workload runs) {
    boolean full = pool.entries().size() == pool.launcher.places();
    if (full && larger.fits(group.needs())) {
      for (Entry entry : pool.entries()) {
        if (entry.drain == null && release(entry, runs)) {
          return;
        }
      }
    }
    if (!isSettled() || pool.hasPlaceToTry()) {
      return;
    }
    List<String> failures = pool.failures();
    if (!failures.isEmpty()) {
      refuse(
          group,
          "No worker could be started%s.\n%s"
              .formatted(
                  pool.entries().isEmpty() ? "" : " for task '" + group.task() + "'",
                  String.join("\n", failures.stream().distinct().toList())));
      return;
    }
    refuseAsTooLarge(
        group,
        specs().stream()
            .map(Scaling::describe)
            .distinct()
            .collect(Collectors.joining(", or ", "no more can be started, and they have ", "")));
  }

  private void shrink(Sizing sizing, Workload runs) {
    if (sizing.demand().groups().isEmpty()) {
      pool.forgetFailures();
    }
    List<Entry> entries = pool.entries();
    // The latest go first, since those that are still queued are among them.
    for (int i = entries.size() - 1; i >= 0; i--) {
      Entry entry = entries.get(i);
      // One that is running is never given up for one that may be queued for hours.
      entry.spare.runIf(
          sizing.isMetBy(
              specs(other -> other != entry && (other.isPresent() || !entry.isPresent()))));
      if (entry.spare.hasPassed(keepIdle)) {
        release(entry, runs);
      }
    }
  }

  /** Stops a worker unless a run needs it, and returns whether it did. */
  private boolean release(Entry entry, Workload runs) {
    Member member = entry.memberOrDismiss();
    boolean released = member == null || runs.release(member.address());
    if (released) {
      pool.stop(entry);
    }
    return released;
  }

  /** Returns whether no worker is on its way in or out. */
  private boolean isSettled() {
    return pool.entries().stream().allMatch(entry -> entry.isPresent() && entry.drain == null);
  }

  /** Returns the workers that take jobs, or will. */
  private List<WorkerSpec> specs() {
    return specs(any -> true);
  }

  private List<WorkerSpec> specs(Predicate<Entry> which) {
    return pool.entries().stream()
        .filter(which.and(entry -> entry.drain == null))
        .map(Entry::spec)
        .toList();
  }

  private void refuseAsTooLarge(Demand.Group group, String workers) {
    refusals.put(group.needs(), String.valueOf(group.cannotBeHeld(workers, ADVICE).getMessage()));
  }

  private static String describe(WorkerSpec spec) {
    return "cpus = %s, memory = %s, gpus = %s, labels = %s"
        .formatted(
            spec.cores() == Integer.MAX_VALUE ? "any" : spec.cores(),
            spec.memory() == Long.MAX_VALUE ? "any" : Math.round(spec.memory() / 1e6) + " MB",
            spec.gpus() == Integer.MAX_VALUE ? "any" : spec.gpus(),
            spec.labels());
  }
}
