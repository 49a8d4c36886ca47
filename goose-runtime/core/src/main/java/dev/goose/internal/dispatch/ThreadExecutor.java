package dev.goose.internal.dispatch;

import dev.goose.plan.WorkerSpec;
import dev.goose.spi.LocalExecutor;
import java.util.concurrent.CompletableFuture;

/** The executor that a Goose has unless it is given another: plain threads of this JVM. */
public final class ThreadExecutor implements LocalExecutor {
  private final WorkerSpec machine;
  private final ThreadCache threads = new ThreadCache("goose");

  public ThreadExecutor(WorkerSpec machine) {
    this.machine = machine;
  }

  @Override
  public WorkerSpec worker() {
    return machine;
  }

  @Override
  public CompletableFuture<?> submit(Runnable job) {
    return threads.submit(job);
  }

  @Override
  public void close() {
    threads.close();
  }
}
