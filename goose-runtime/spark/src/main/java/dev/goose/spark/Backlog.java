package dev.goose.spark;

import dev.goose.spi.Workload;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Shows Spark that more executors would be used. GOOSE submits a job only when it has a free slot,
 * but Spark adds executors, and warns that it has none, only while tasks wait. So this keeps some
 * empty tasks waiting. Thread-safe.
 */
final class Backlog implements AutoCloseable {
  private static final long NANOS_BETWEEN_UPDATES = TimeUnit.SECONDS.toNanos(1);

  /** Each takes a slot for a moment, so there are no more than this, or than there are slots. */
  private static final int FEW_TASKS = 8;

  private final SparkJobs jobs;
  private final Workload workload;
  private final boolean canGrow;
  private long updatedAt = System.nanoTime();

  // Guarded by this.
  private SparkJobs.@Nullable Submitted<Boolean> waiting;
  private boolean closed;

  private record Nothing() implements SparkJobs.Action<Boolean> {
    @Override
    public Boolean run(TaskContext task) {
      return true;
    }
  }

  Backlog(SparkConf settings, SparkJobs jobs, Workload workload) {
    this.jobs = jobs;
    this.workload = workload;
    canGrow = settings.getBoolean("spark.dynamicAllocation.enabled", false);
  }

  /** Is told how many slots the application has, by one thread. */
  void update(int slots) {
    if ((canGrow || slots == 0) && System.nanoTime() - updatedAt > NANOS_BETWEEN_UPDATES) {
      updatedAt = System.nanoTime();
      keepWaiting(Math.min(workload.demand().cores() - slots, Math.max(FEW_TASKS, slots)));
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    keepWaiting(0);
  }

  private synchronized void keepWaiting(int tasks) {
    if (waiting != null && (tasks <= 0 || waiting.job().isCompleted())) {
      waiting.cancel();
      waiting = null;
    }
    if (waiting == null && tasks > 0 && !closed) {
      waiting =
          jobs.submit(
              "GOOSE: wait for executors",
              Collections.nCopies(tasks, new SparkJobs.Task<>(null, new Nothing())));
    }
  }
}
