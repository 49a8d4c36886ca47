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
   * <p>GOOSE submits a job only when it has a free core, so the job should not wait in a queue. It
   * counts the core of a job that it has given up on as free, so more threads than cores may be
   * needed. A call that has a timeout runs on a thread of GOOSE's own, while its job waits for it.
   * To cancel a job, GOOSE itself interrupts the thread that runs it.
   *
   * <p>GOOSE holds no lock during this call. The thread that completes the future may be used to
   * submit the next jobs.
   *
   * @return a future that completes when the job has returned. If it fails, so does the job's run.
   */
  CompletableFuture<?> submit(Runnable job);
}
