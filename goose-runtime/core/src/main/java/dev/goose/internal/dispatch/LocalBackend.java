package dev.goose.internal.dispatch;

import dev.goose.graph.Needs;
import dev.goose.internal.execute.Timeouts;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.schedule.WorkerCapacity;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Demand;
import dev.goose.spi.LocalExecutor;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs passes in this JVM, on a {@link LocalExecutor}'s threads or on the one that asks. */
public final class LocalBackend implements Backend {
  /** A reading leaves out waking a thread and filling its caches, so it counts as at least this. */
  private static final double LEAST_OVERHEAD_SECONDS = 1e-5;

  /** The backend whose task a thread is running, if it is running one. */
  private static final ThreadLocal<@Nullable LocalBackend> CURRENT = new ThreadLocal<>();

  private final WorkerSpec machine;
  private final @Nullable LocalExecutor executor;
  private final @Nullable Timeouts timeouts;
  private final ThreadCache ownThreads = new ThreadCache("goose-extra");
  private final WaitingThreads waitingThreads = new WaitingThreads();
  private final Dispatcher dispatcher = new Dispatcher();
  private final WorkerCapacity capacity;
  private final OverheadEstimate overhead =
      new OverheadEstimate(LEAST_OVERHEAD_SECONDS, LEAST_OVERHEAD_SECONDS);

  /** The pass that free cores are kept for, until its call has enough. The dispatcher guards it. */
  @Nullable Scheduler savingCores;

  private LocalBackend(WorkerSpec machine, @Nullable LocalExecutor executor) {
    this.machine = machine;
    this.executor = executor;
    timeouts = executor == null ? null : new Timeouts(this::submitToOwnThread);
    capacity = new WorkerCapacity(machine, null);
  }

  public static LocalBackend on(LocalExecutor executor) {
    return new LocalBackend(executor.worker(), executor);
  }

  /** Returns one for a debugger. Its timeouts are off, since a breakpoint would trip them. */
  public static LocalBackend onCallingThread(WorkerSpec machine) {
    return new LocalBackend(machine, null);
  }

  @Override
  public Cluster cluster(List<WorkerSpec> workers) {
    return Cluster.local(executor == null ? 1 : machine.cores(), overhead.seconds());
  }

  @Override
  public List<WorkerSpec> awaitWorkers(
      Set<Needs> needs, Supplier<Demand> expected, BooleanSupplier cancelled) {
    return List.of(machine);
  }

  @Override
  public String adviceOnNeeds() {
    return "declare more with threads(), memory(), gpus() and labels() on Goose.builder()";
  }

  @Override
  public void execute(Pass pass) {
    // A task that starts a run holds a core, and might wait for ever for another.
    boolean onCaller = executor == null || CURRENT.get() == this;
    LocalPlacement placement =
        onCaller
            ? new LocalPlacement(
                pass, new Dispatcher(), new WorkerCapacity(machine, null), this, true)
            : new LocalPlacement(pass, dispatcher, capacity, this, false);
    placement.execute();
  }

  @Override
  public void close() {
    ownThreads.close();
    waitingThreads.close();
    if (executor != null) {
      executor.close();
    }
  }

  @Nullable Timeouts timeouts() {
    return timeouts;
  }

  /** Returns whether anything may run on a thread other than the one that asks. */
  boolean hasThreads() {
    return executor != null;
  }

  /**
   * Returns the threads for a task's waits. A run that one of them starts takes cores as any run
   * does. But if the task holds memory or GPUs, that run might wait for them for ever, so it stays
   * on the task's thread.
   */
  Threads threadsToWait(Needs needs) {
    return needs.memory() > 0 || needs.gpus() > 0
        ? new Threads(this::submitToOwnThread, timeouts)
        : waitingThreads.forTask(needs);
  }

  OverheadEstimate overhead() {
    return overhead;
  }

  /** Gives the executor a job, which must not throw. */
  CompletableFuture<?> submit(Runnable job) {
    CompletableFuture<Void> returned = new CompletableFuture<>();
    Runnable task =
        () -> {
          job.run();
          returned.complete(null);
        };
    CompletableFuture<?> submitted = Objects.requireNonNull(executor).submit(asTask(task));
    // The job itself says when it has ended, since an executor may say so too soon.
    return Objects.requireNonNull(submitted, "The executor's submit returned null, not a future")
        .thenCompose(unused -> returned);
  }

  /** Starts work beyond the executor's cores, which a pool of a fixed size would never get to. */
  CompletableFuture<?> submitToOwnThread(Runnable work) {
    return ownThreads.submit(asTask(work));
  }

  /** Returns code that marks its thread as running one of this backend's tasks. */
  private Runnable asTask(Runnable code) {
    return () -> {
      CURRENT.set(this);
      try {
        code.run();
      } finally {
        CURRENT.set(null);
      }
    };
  }
}
