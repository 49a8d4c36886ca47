package dev.goose.execute;

import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import dev.goose.schedule.Batch;
import dev.goose.schedule.Capacity;
import dev.goose.schedule.Job;
import dev.goose.schedule.Planning;
import dev.goose.schedule.Scheduler;
import dev.goose.schedule.Verdict;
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
    return Cluster.local(1, Overhead.LEAST_LOCAL_SECONDS);
  }

  @Override
  public List<WorkerSpec> workers() {
    return List.of(machine);
  }

  @Override
  public void execute(Pass pass) {
    new Loop(pass, new Capacity(machine, null)).run();
  }

  @Override
  public void close() {}

  private final class Loop implements Host {
    private final Pass pass;
    private final Scheduler scheduler;
    private final Capacity capacity;
    private List<Job> batch = List.of();
    private boolean interrupted;

    Loop(Pass pass, Capacity capacity) {
      this.pass = pass;
      this.scheduler = pass.scheduler();
      this.capacity = capacity;
    }

    void run() {
      JobRunner runner = pass.newRunner(this);
      long reported = System.nanoTime();
      try {
        while (!pass.verdict().isReached()) {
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
      Planning planning = scheduler.nextPlanning();
      if (planning != null) {
        planning.run();
        scheduler.handBack(planning);
        return;
      }
      batch = scheduler.next(capacity);
      if (batch.isEmpty()) {
        long pause = TimeUnit.NANOSECONDS.toMillis(scheduler.nanosUntilRetry()) + 1;
        pass.verdict().await(Math.min(pause, Pass.PROGRESS_MILLIS));
      } else {
        capacity.takeCore();
        runner.run(new Batch(Job.callsOf(batch)), scheduler.batchNanos());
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
    public @Nullable Object within(Duration timeout, Attempt attempt) throws Throwable {
      return timeouts == null ? attempt.run() : timeouts.within(timeout, attempt);
    }

    @Override
    public void interrupted() {
      interrupted = true;
      pass.verdict().end(new Verdict.Cancelled());
    }
  }
}
