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
  private static final long WARN_NANOS = 10_000_000_000L;

  final Dispatcher dispatcher;
  final WorkerCapacity capacity;
  final LocalBackend backend;

  private final boolean onCallingThread;

  /** Whether it may run one assignment beyond the machine's cores. */
  private boolean hasSpareCore;

  private long lastAssigned = System.nanoTime();
  private boolean warned;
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
    }
    Assignment next = null;
    if (hasFreeCore()) {
      next = takeCore(false);
      backend.savingCores = pass.scheduler().isSavingCores() ? pass.scheduler() : null;
    }
    // The scheduler gives a permit only to a worker that has the call's cores free.
    return next == null && hasSpareCore && running.isEmpty()
        ? capacity.withAllCoresFree(() -> takeCore(true))
        : next;
  }

  @Override
  protected boolean hasIdleWorker() {
    return !onCallingThread && hasFreeCore() && pass.scheduler().wantsCallsFor(capacity);
  }

  /**
   * Gives the pass a spare core if it lacks cores that are all waiting in other passes' tasks. One
   * of those may have started this pass from a thread of its own, and be waiting for it. GPUs and
   * memory are never given twice, so a pass that lacks those can only say so.
   */
  @Override
  protected void checkProgress() {
    Scheduler scheduler = pass.scheduler();
    if (!running.isEmpty() || !scheduler.hasJobs() || pass.ageNanos() < STARVED_NANOS) {
      return;
    }
    if (!hasSpareCore && (!hasFreeCore() || scheduler.isSavingCores())) {
      hasSpareCore = areAllWaiting(dispatcher.running());
    } else if (!warned
        && System.nanoTime() - lastAssigned > WARN_NANOS
        && scheduler.lacksRoomOn(capacity)
        && areAllWaiting(dispatcher.running())) {
      warned = true;
      System.getLogger("dev.goose")
          .log(
              System.Logger.Level.WARNING,
              "The run of %s waits for GPUs or memory that another run's task holds. If that task started this run and waits for it, neither will end: start it on the task's own thread."
                  .formatted(pass.program().name()));
    }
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
    lastAssigned = start;
    if (!spare) {
      capacity.takeCore(); // Last, so that a full heap cannot lose the core.
    }
    return assignment;
  }

  private static boolean areAllWaiting(List<Assignment> assignments) {
    return !assignments.isEmpty()
        && assignments.stream()
            .allMatch(each -> each instanceof LocalAssignment local && local.isWaiting());
  }
}
