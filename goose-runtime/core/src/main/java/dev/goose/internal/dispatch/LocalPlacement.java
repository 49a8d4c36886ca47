package dev.goose.internal.dispatch;

import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.PlanningJob;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.schedule.WorkerCapacity;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives one pass's planning and jobs to the cores of this machine. */
final class LocalPlacement extends Placement {
  private static final long STARVED_NANOS = 250_000_000;

  final Dispatcher dispatcher;
  final WorkerCapacity capacity;
  final LocalBackend backend;

  private final boolean onCallingThread;

  /** Whether it may run one assignment beyond the machine's cores. */
  private boolean hasSpareCore;

  private boolean callerInterrupted;

  LocalPlacement(
      Pass pass,
      Dispatcher dispatcher,
      WorkerCapacity capacity,
      LocalBackend backend,
      boolean onCallingThread) {
    super(pass);
    this.dispatcher = dispatcher;
    this.capacity = capacity;
    this.backend = backend;
    this.onCallingThread = onCallingThread;
  }

  /** Runs the pass until it ends. */
  void execute() {
    dispatcher.execute(this, () -> false);
    if (callerInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  protected @Nullable Assignment next() {
    if (onCallingThread) {
      return running.isEmpty() ? takeCore(false) : null;
    } else if (hasFreeCore()) {
      Assignment next = takeCore(false);
      backend.savingCores = pass.scheduler().isSavingCores() ? pass.scheduler() : null;
      return next;
    } else if (!hasSpareCore || !running.isEmpty()) {
      return null;
    }
    // The scheduler gives a permit only to a worker with a free core, so one is added for a moment.
    capacity.returnCore();
    Assignment next = takeCore(true);
    if (next == null) {
      capacity.takeCore();
    }
    return next;
  }

  @Override
  protected boolean hasIdleWorker() {
    return !onCallingThread && hasFreeCore() && pass.scheduler().wantsCallsFor(capacity);
  }

  /**
   * Gives the pass a spare core if all the others are waiting in other passes' tasks. One of those
   * may have started this pass from a thread of its own, and be waiting for it.
   */
  @Override
  protected void checkProgress() {
    hasSpareCore =
        hasSpareCore
            || (pass.ageNanos() > STARVED_NANOS
                && running.isEmpty()
                && !hasFreeCore()
                && pass.scheduler().hasJobs()
                && areAllWaiting(dispatcher.running()));
  }

  private CompletableFuture<?> runNow(Runnable work) {
    if (Thread.interrupted()) {
      threadInterrupted();
    }
    work.run();
    pass.reportProgress();
    return CompletableFuture.completedFuture(null);
  }

  /** On the caller's thread an interrupt cancels the pass. On another, its task fails alone. */
  void threadInterrupted() {
    if (onCallingThread) {
      callerInterrupted = true;
      pass.status().end(new PassStatus.Cancelled());
    }
  }

  private boolean hasFreeCore() {
    Scheduler saving = backend.savingCores;
    return capacity.hasFreeCore()
        && (saving == null || saving == pass.scheduler() || !saving.isSavingCores());
  }

  private @Nullable Assignment takeCore(boolean spare) {
    Runnable returnCore = spare ? () -> {} : capacity::returnCore;
    Function<Runnable, CompletableFuture<?>> threads =
        onCallingThread ? this::runNow : spare ? backend::submitToOwnThread : backend::submit;
    long start = System.nanoTime();
    PlanningJob planning = pass.scheduler().nextPlanning();
    List<ScheduledJob> jobs = planning == null ? pass.scheduler().next(capacity) : List.of();
    if (planning == null && jobs.isEmpty()) {
      return null;
    }
    Assignment assignment =
        planning == null
            ? new LocalAssignment(this, jobs, threads, returnCore, System.nanoTime() - start)
            : new DriverAssignment(
                this,
                threads,
                planning::run,
                () -> pass.scheduler().handBack(planning),
                returnCore);
    capacity.takeCore(); // Last, so that a full heap cannot lose the core.
    return assignment;
  }

  private static boolean areAllWaiting(List<Assignment> assignments) {
    return !assignments.isEmpty()
        && assignments.stream()
            .allMatch(each -> each instanceof LocalAssignment local && local.isWaiting());
  }
}
