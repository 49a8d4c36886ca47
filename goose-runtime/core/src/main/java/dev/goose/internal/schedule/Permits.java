package dev.goose.internal.schedule;

import dev.goose.graph.Needs;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.stage.WaitingSteps;
import dev.goose.internal.storage.StorageOptions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Permits for the calls that need more than a core, and the jobs that wait for them. A permit lasts
 * for one attempt at one call, so fusion neither loses a task's limits nor spreads them to others.
 *
 * <p>A job that holds no core is parked here from when it is ready, since a permit is all it needs.
 */
final class Permits {
  /** What one attempt holds. */
  record Permit(Limit limit, WorkerCapacity worker, Step step, double reserved) {}

  /** Calls that wait for the same things. Only a limit on concurrency sets a task apart. */
  private record Kind(Needs needs, boolean budgeted, @Nullable TaskId task) {}

  /** The permits of one kind that are held, and who waits for one. */
  static final class Limit {
    private final Kind kind;
    private int running;

    /** Jobs whose next call waits for a permit. */
    private final PriorityQueue<ScheduledJob> blocked = new PriorityQueue<>();

    /** Jobs not yet started, since they would only hold more values while they waited here. */
    private final PriorityQueue<ScheduledJob> deferred = new PriorityQueue<>();

    private Limit(Kind kind) {
      this.kind = kind;
    }

    private void count(WorkerCapacity worker, int sign) {
      running += sign;
      worker.take(kind.needs(), sign);
    }

    private boolean defers(ScheduledJob job, WorkerCapacity worker) {
      return blocked.size() >= worker.cores() && blocked.element().compareTo(job) < 0;
    }
  }

  private static final Kind OWN_STEPS = new Kind(WaitingSteps.NO_CORE, false, null);

  private final StorageBudget budget;
  private final AbandonedAttempts abandoned;
  private final Map<Kind, Limit> limits = new HashMap<>();
  private final Set<Limit> withWaiters = new LinkedHashSet<>();
  private final Map<WorkerCapacity, StorageBudget> budgets = new HashMap<>();
  private boolean savingCores;

  Permits(StorageBudget budget, AbandonedAttempts abandoned) {
    this.abandoned = abandoned;
    this.budget = budget;
  }

  /** Gives a running job the permit for its next call, if it has none and one is to be had. */
  boolean acquire(ScheduledJob job, WorkerCapacity worker) {
    Limit limit = job.permit == null ? limitOf(job) : null;
    if (limit == null) {
      return true;
    }
    boolean overtakes = !limit.blocked.isEmpty() && limit.blocked.element().compareTo(job) < 0;
    if (overtakes || !admits(limit, job, worker) || !worker.hasCores(limit.kind.needs(), true)) {
      return false;
    }
    grant(limit, job, worker);
    return true;
  }

  boolean hasBudget(WorkerCapacity worker) {
    return budget.limit() != StorageOptions.UNLIMITED
        || (worker.disk != null && worker.disk.budget() != StorageOptions.UNLIMITED);
  }

  /** Grants a permit that is no job's, and returns what gives it back; or null if it cannot. */
  @Nullable Runnable lend(Step step, WorkerCapacity worker) {
    Limit limit = Objects.requireNonNull(limitOf(step));
    if (!hasRoom(limit, worker) || !worker.hasCores(limit.kind.needs(), false)) {
      return null;
    }
    limit.count(worker, 1);
    return () -> limit.count(worker, -1);
  }

  /** Takes back a job's permit, if it has one. */
  void release(ScheduledJob job, double bytesWritten) {
    Permit permit = job.permit;
    if (permit != null) {
      job.permit = null;
      permit.limit().count(permit.worker(), -1);
      if (permit.limit().kind.budgeted()) {
        budgetOn(permit.worker()).settle(permit.step(), permit.reserved(), bytesWritten);
      }
    }
  }

  /** Moves a wait's permit to another worker, and returns whether there is room for it there. */
  boolean move(ScheduledJob job, WorkerCapacity worker) {
    Permit permit = Objects.requireNonNull(job.permit);
    Limit limit = permit.limit();
    if (!worker.hasRoom(limit.kind.needs())
        || (limit.kind.budgeted() && !budgetOn(worker).admits(job))) {
      return false;
    }
    release(job, Double.NaN);
    grant(limit, job, worker);
    return true;
  }

  /** Parks a job if its next call needs a permit, and returns whether it does. */
  boolean block(ScheduledJob job) {
    Limit limit = job.permit == null ? limitOf(job) : null;
    if (limit != null) {
      limit.blocked.add(job);
      withWaiters.add(limit);
    }
    return limit != null;
  }

  /** Parks an unstarted job if enough others wait at one of its limits, and returns whether so. */
  boolean defer(ScheduledJob job, WorkerCapacity worker) {
    if (withWaiters.isEmpty() || !job.stage.schedule.needsPermits()) {
      return false;
    }
    for (Step step : job.remainingSteps()) {
      Limit limit = limitOf(step);
      if (limit != null && limit.defers(job, worker)) {
        return limit.deferred.add(job);
      }
    }
    return false;
  }

  /**
   * Returns the first parked job that can go on with a free core, with its permit if it was
   * blocked.
   *
   * @param stalled whether nothing else can run, so that the budget must give way, even to a wait
   */
  @Nullable ScheduledJob unpark(WorkerCapacity worker, boolean stalled) {
    savingCores = false;
    if (withWaiters.isEmpty()) {
      return null;
    }
    Limit best =
        firstBlocked(
            (limit, job) ->
                stalled ? hasRoom(limit, worker) : !job.waits() && admits(limit, job, worker));
    if (best == null) {
      return undefer(worker);
    }
    savingCores = !worker.hasCores(best.kind.needs(), false);
    if (savingCores) {
      return null;
    }
    ScheduledJob job = best.blocked.remove();
    grant(best, job, worker);
    tidy(best);
    return job;
  }

  /**
   * Returns the first parked job that holds no core and can go on, with its permit.
   *
   * @param heldBack takes over a job that should not start yet, and says whether it did
   */
  @Nullable ScheduledJob unparkWait(WorkerCapacity worker, Predicate<ScheduledJob> heldBack) {
    while (true) {
      Limit best = firstBlocked((limit, job) -> job.waits() && admits(limit, job, worker));
      if (best == null) {
        return null;
      }
      ScheduledJob job = best.blocked.remove();
      tidy(best);
      if (!heldBack.test(job)) {
        grant(best, job, worker);
        return job;
      }
    }
  }

  /** Returns a parked job whose every permit is held by an attempt that may never end. */
  @Nullable ScheduledJob unparkStuck() {
    for (Limit limit : withWaiters) {
      TaskId task = limit.kind.task();
      if (task != null
          && !limit.blocked.isEmpty()
          && abandoned.countOverdue(task) >= limit.kind.needs().limit()) {
        ScheduledJob job = limit.blocked.remove();
        tidy(limit);
        return job;
      }
    }
    return null;
  }

  /** Returns whether the last {@link #unpark} found a call that waits only for cores to free up. */
  boolean isSavingCores() {
    return savingCores;
  }

  boolean lacksRoomOn(WorkerCapacity worker) {
    return withWaiters.stream().anyMatch(limit -> !worker.hasRoom(limit.kind.needs()));
  }

  boolean isEmpty() {
    return withWaiters.isEmpty();
  }

  /** Lets go of the values of every parked job. */
  void abandon() {
    withWaiters.forEach(limit -> limit.blocked.forEach(ScheduledJob::abandon));
    withWaiters.clear();
  }

  /** Returns the limit with the earliest job at its head, of those whose head passes a test. */
  private @Nullable Limit firstBlocked(BiPredicate<Limit, ScheduledJob> test) {
    Limit best = null;
    for (Limit limit : withWaiters) {
      ScheduledJob first = limit.blocked.peek();
      if (first != null
          && (best == null || first.compareTo(best.blocked.element()) < 0)
          && test.test(limit, first)) {
        best = limit;
      }
    }
    return best;
  }

  private StorageBudget budgetOn(WorkerCapacity worker) {
    WorkerCapacity.Disk disk = worker.disk;
    return disk == null ? budget : budgets.computeIfAbsent(worker, unused -> budget.on(disk));
  }

  private @Nullable ScheduledJob undefer(WorkerCapacity worker) {
    for (Limit limit : withWaiters) {
      ScheduledJob first = limit.deferred.peek();
      if (first != null && !limit.defers(first, worker)) {
        limit.deferred.remove();
        tidy(limit);
        return first;
      }
    }
    return null;
  }

  private void tidy(Limit limit) {
    if (limit.blocked.isEmpty() && limit.deferred.isEmpty()) {
      withWaiters.remove(limit);
    }
  }

  private boolean admits(Limit limit, ScheduledJob job, WorkerCapacity worker) {
    return hasRoom(limit, worker) && (!limit.kind.budgeted() || budgetOn(worker).admits(job));
  }

  private boolean hasRoom(Limit limit, WorkerCapacity worker) {
    Needs needs = limit.kind.needs();
    TaskId task = limit.kind.task();
    long taken = limit.running + (task == null ? 0 : abandoned.count(task));
    return (needs.limit() == 0 || taken < needs.limit()) && worker.hasRoom(needs);
  }

  private void grant(Limit limit, ScheduledJob job, WorkerCapacity worker) {
    limit.count(worker, 1);
    job.permit =
        new Permit(
            limit,
            worker,
            job.nextStep(),
            limit.kind.budgeted() ? budgetOn(worker).reserve(job.nextStep()) : 0);
  }

  private @Nullable Limit limitOf(ScheduledJob job) {
    Limit limit = limitOf(job.nextStep());
    return limit == null && job.waits() ? limits.computeIfAbsent(OWN_STEPS, Limit::new) : limit;
  }

  private @Nullable Limit limitOf(Step step) {
    if (!(step.operation() instanceof Operation.Call call) || !step.needsPermits()) {
      return null;
    }
    Needs needs = call.policy().needs();

    Kind kind =
        new Kind(needs, call.policy().writesFiles(), needs.limit() > 0 ? call.task() : null);
    return limits.computeIfAbsent(kind, Limit::new);
  }
}
