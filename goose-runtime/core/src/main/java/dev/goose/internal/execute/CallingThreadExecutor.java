package dev.goose.internal.execute;

import dev.goose.internal.schedule.Batch;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.PlanningJob;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.schedule.WorkerCapacity;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs every task on the thread that asked, so that a debugger sees one stack. Timeouts are off,
 * since a breakpoint would trip them.
 */
public final class CallingThreadExecutor implements Executor {
  private final WorkerSpec machine;
  private final @Nullable Timeouts timeouts;

  /** Runs whatever this machine could hold. */
  public CallingThreadExecutor(WorkerSpec machine) {
    this(machine, null);
  }

  /** As above, but keeps to timeouts if it is given the threads for that. */
  CallingThreadExecutor(WorkerSpec machine, @Nullable Timeouts timeouts) {
    this.machine = machine;
    this.timeouts = timeouts;
  }

  @Override
  public Cluster cluster() {
    return Cluster.local(1, OverheadEstimate.LEAST_LOCAL_SECONDS);
  }

  @Override
  public List<WorkerSpec> workers() {
    return List.of(machine);
  }

  @Override
  public void execute(Pass pass) {
    new Loop(pass, new WorkerCapacity(machine, null)).run();
  }

  @Override
  public void close() {}

  private final class Loop implements RunnerHost {
    private final Pass pass;
    private final Scheduler scheduler;
    private final WorkerCapacity capacity;
    private List<ScheduledJob> batch = List.of();
    private boolean interrupted;

    Loop(Pass pass, WorkerCapacity capacity) {
      this.pass = pass;
      this.scheduler = pass.scheduler();
      this.capacity = capacity;
    }

    void run() {
      JobRunner runner = pass.newRunner(this);
      long reported = System.nanoTime();
      try {
        while (!pass.status().hasEnded()) {
          runBatch(runner);
          if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - reported) >= Pass.PROGRESS_MILLIS) {
            pass.reportProgress();
            reported = System.nanoTime();
          }
        }
      } catch (InterruptedException e) {
        interrupted();
      } finally {
        scheduler.abandon();
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }

    private void runBatch(JobRunner runner) throws InterruptedException {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      PlanningJob planning = scheduler.nextPlanning();
      if (planning != null) {
        planning.run();
        scheduler.handBack(planning);
        return;
      }
      batch = scheduler.next(capacity);
      if (batch.isEmpty()) {
        long pause = TimeUnit.NANOSECONDS.toMillis(scheduler.nanosUntilRetry()) + 1;
        pass.status().await(Math.min(pause, Pass.PROGRESS_MILLIS));
      } else {
        capacity.takeCore();
        runner.run(new Batch(ScheduledJob.callsOf(batch)), scheduler.batchNanos());
        capacity.returnCore();
        batch.forEach(scheduler::handBack);
      }
    }

    @Override
    public boolean acquire(int job) {
      return scheduler.acquire(batch.get(job), capacity);
    }

    @Override
    public void release(int job, double bytesWritten) {
      scheduler.release(batch.get(job), bytesWritten);
    }

    @Override
    public @Nullable Object within(Duration timeout, UserCode attempt) throws Throwable {
      return timeouts == null ? attempt.run() : timeouts.within(timeout, attempt);
    }

    @Override
    public void interrupted() {
      interrupted = true;
      pass.status().end(new PassStatus.Cancelled());
    }
  }
}
