package dev.goose;

import dev.goose.plan.WorkerSpec;
import dev.goose.spi.LocalExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A pool that cannot grow. It also says too soon that each job is done, which must do no harm. */
final class OneThreadExecutor implements LocalExecutor {
  private final ExecutorService thread = Executors.newSingleThreadExecutor();

  @Override
  public WorkerSpec worker() {
    return WorkerSpec.universal(1);
  }

  @Override
  public CompletableFuture<?> submit(Runnable job) {
    thread.execute(job);
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
