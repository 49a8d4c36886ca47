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

/**
 * Gives one pass's planning and jobs to the cores of this machine, and its waits to other threads.
 */
final class LocalPlacement extends Placement {
  private static final long STARVED_NANOS = 250_000_000;
  private static final long WARN_NANOS = 10_000_000_000L;

  final Dispatcher dispatcher;
  final WorkerCapacity capacity;
  final LocalBackend backend;

  private final boolean onCallingThread;
  private final Thread caller = Thread.currentThread();
  private final boolean hasWaits;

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
    hasWaits = pass.culled().hasWaitingTasks();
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
    if (!hasWaits) {
      return nextOnCore();
    }
    Assignment next = backend.hasThreads() || running.isEmpty() ? nextWait() : null;
    next = next == null ? nextOnCore() : next;
    // Waits cannot start until their stage is planned, so that must not wait for a core either.
    return next == null && backend.hasThreads()
        ? nextPlanning(backend::submitToOwnThread, () -> {})
        : next;
  }

  private @Nullable Assignment nextWait() {
    long start = System.nanoTime();
    ScheduledJob job = pass.scheduler().nextWait(capacity);
    return job == null ? null : assignWait(job, start);
  }

  private @Nullable Assignment nextOnCore() {
    if (onCallingThread) {
      // The thread of a wait that has ended leaves the work to the caller, which soon looks again.
      boolean free = backend.hasThreads() ? running.onCores().isEmpty() : running.isEmpty();
      return free && isCaller() ? takeCore(false) : null;
    }
    Assignment next = null;
    if (hasFreeCore()) {
      next = takeCore(false);
      backend.savingCores = pass.scheduler().isSavingCores() ? pass.scheduler() : null;
    }
    // The scheduler gives a permit only to a worker that has the call's cores free.
    return next == null && hasSpareCore && running.onCores().isEmpty()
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
    if (!running.onCores().isEmpty() || !scheduler.hasJobs() || pass.ageNanos() < STARVED_NANOS) {
      return;
    }
    if (!hasSpareCore && (!hasFreeCore() || scheduler.isSavingCores())) {
      hasSpareCore = areAllWaiting(dispatcher.onCores());
    } else if (!warned
        && running.isEmpty()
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
    if (onCallingThread && isCaller()) {
      callerInterrupted = true;
      pass.status().end(new PassStatus.Cancelled());
    }
  }

  private boolean isCaller() {
    return Thread.currentThread().equals(caller);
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
    Assignment assignment = nextPlanning(threads, returnCore);
    if (assignment == null) {
      List<ScheduledJob> jobs = pass.scheduler().next(capacity);
      if (jobs.isEmpty()) {
        return null;
      } else if (jobs.get(0).waits()) {
        return assignWait(jobs.get(0), start); // The storage budget has given way to it.
      }
      assignment =
          new LocalAssignment(
              this,
              jobs,
              new Threads(threads, backend.timeouts()),
              returnCore,
              System.nanoTime() - start);
    }
    lastAssigned = start;
    if (!spare) {
      capacity.takeCore(); // Last, so that a full heap cannot lose the core.
    }
    return assignment;
  }

  private @Nullable Assignment nextPlanning(
      Function<Runnable, CompletableFuture<?>> threads, Runnable returnCore) {
    PlanningJob planning = pass.scheduler().nextPlanning();
    return planning == null
        ? null
        : new DriverAssignment(
            this, threads, planning::run, () -> pass.scheduler().handBack(planning), returnCore);
  }

  private Assignment assignWait(ScheduledJob job, long start) {
    Threads threads =
        backend.hasThreads()
            ? backend.threadsToWait(job.calls().step().policy().needs())
            : new Threads(this::runNow, null);
    lastAssigned = start;
    return new LocalAssignment(this, List.of(job), threads, () -> {}, System.nanoTime() - start);
  }

  private static boolean areAllWaiting(List<Assignment> assignments) {
    return !assignments.isEmpty()
        && assignments.stream()
            .allMatch(each -> each instanceof LocalAssignment local && local.isWaiting());
  }
}
