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
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Starts the workers that the runs could use, and releases those that they can spare. A {@link
 * Supervisor}'s thread runs it.
 */
final class Scaling implements Runnable {
  /** Is set once the cluster has a Goose. */
  volatile @Nullable Workload workload;

  private final WorkerPool pool;
  private final Duration keepIdle;
  private final Stopwatch shortOfCores = new Stopwatch();

  /** Why no worker will come, until a run has been told. The next run then has a new try. */
  private final AtomicReference<@Nullable String> refusal = new AtomicReference<>();

  private boolean gaveUp;

  Scaling(WorkerPool pool, Duration keepIdle) {
    this.pool = pool;
    this.keepIdle = keepIdle;
  }

  /** Throws if the workers that a run is waiting for will never come. Safe on any thread. */
  void check() {
    String why = refusal.getAndSet(null);
    if (why != null) {
      throw new GooseException(why);
    }
  }

  @Override
  public void run() {
    Workload runs = workload;
    if (runs == null) {
      return;
    }
    pool.entries().forEach(entry -> drainIfExpiring(entry, runs));
    Sizing sizing = new Sizing(runs.demand());
    if (gaveUp && (refusal.get() == null || sizing.unfitFor(specs()).isEmpty())) {
      gaveUp = false;
      refusal.set(null);
      pool.forgetFailures();
    } else if (!gaveUp) {
      try {
        grow(sizing, runs);
      } catch (RuntimeException e) {
        gaveUp = true;
        refusal.set(e instanceof GooseException ? e.getMessage() : e.toString());
      }
      shrink(sizing, runs);
    }
  }

  /**
   * Workers that start together reach their limit together, and would lose all that they had made.
   */
  private void drainIfExpiring(Entry entry, Workload runs) {
    Member member = entry.member();
    if (entry.drained != null) {
      // One that was lost meanwhile stays until it is known why.
      if (entry.drained.isDone() && entry.isPresent()) {
        pool.stop(entry);
      }
    } else if (member != null && entry.process.isExpiring()) {
      Node.LOG.log(
          System.Logger.Level.INFO,
          entry.process + " is near its time limit, and is handing its values to the driver");
      entry.drained = runs.drain(member.address());
    }
  }

  private void grow(Sizing sizing, Workload runs) {
    WorkerSpec largest = pool.launcher.largest();
    sizing
        .unfitFor(List.of(largest))
        .ifPresent(
            group -> {
              throw cannotHold(group, "a worker can have at most " + describe(largest));
            });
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

  /** Frees a place for a larger worker, and throws if no worker will ever hold a group's calls. */
  private void makeRoom(Demand.Group group, WorkerSpec larger, Workload runs) {
    boolean full = pool.entries().size() == pool.launcher.places();
    if (full && larger.fits(group.needs())) {
      for (Entry entry : pool.entries()) {
        if (entry.drained == null && release(entry, runs)) {
          return;
        }
      }
    }
    if (!isSettled()) {
      return;
    }
    List<String> failures = pool.failures();
    if (!failures.isEmpty()) {
      throw new GooseException(
          "No worker could be started%s.\n%s"
              .formatted(
                  pool.entries().isEmpty() ? "" : " for task '" + group.task() + "'",
                  String.join("\n", failures.stream().distinct().toList())));
    }
    throw cannotHold(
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
    Member member = entry.member();
    boolean released = member == null || runs.release(member.address());
    if (released) {
      pool.stop(entry);
    }
    return released;
  }

  /** Returns whether no worker is on its way in or out. */
  private boolean isSettled() {
    return pool.entries().stream().allMatch(entry -> entry.isPresent() && entry.drained == null);
  }

  /** Returns the workers that take jobs, or will. */
  private List<WorkerSpec> specs() {
    return specs(any -> true);
  }

  private List<WorkerSpec> specs(Predicate<Entry> which) {
    return pool.entries().stream()
        .filter(which.and(entry -> entry.drained == null))
        .map(Entry::spec)
        .toList();
  }

  private static GooseException cannotHold(Demand.Group group, String workers) {
    Needs needs = group.needs();
    return new GooseException(
        "No worker can hold task '%s'. It needs %s, but %s. Lower its needs, or give more with cores(), memory(), gpus() or labels()."
            .formatted(
                group.task(),
                describe(Launcher.spec(needs.cpus(), needs.memory(), needs.gpus(), needs.labels())),
                workers));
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
