package dev.goose.spi;

import dev.goose.plan.WorkerSpec;
import java.util.concurrent.CompletableFuture;

/** Runs jobs on threads of the caller's own JVM, where values are shared and never copied. */
public non-sealed interface LocalExecutor extends Executor {
  /** Returns the cores, memory, GPUs and labels to share among tasks. It is asked once. */
  WorkerSpec worker();

  /**
   * Starts a job on another thread, and returns at once.
   *
   * <p>GOOSE submits a job when the worker has a free core. The thread that had that core may still
   * be completing its future, and may itself be the caller, so queue the job or add a thread rather
   * than refuse it. GOOSE holds no lock during this call.
   *
   * <p>To cancel a job, GOOSE itself interrupts its thread. If the task ignores that, GOOSE counts
   * its core as free, and a pool that cannot grow is one thread short until the task ends. A call
   * that has a timeout runs on a thread of GOOSE's own, while its job waits for it. One that has
   * {@code cpus = 0} does too, and is never submitted here.
   *
   * @return a future that completes when the job has returned. If it fails, so does the job's run.
   */
  CompletableFuture<?> submit(Runnable job);
}
