package dev.goose.execute;

import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import dev.goose.schedule.Capacity;
import dev.goose.schedule.Job;
import dev.goose.schedule.Scheduler;
import dev.goose.schedule.Verdict;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs on this machine, with a thread for each core.
 *
 * <p>One lock runningCalls the passes, their schedulers and the machine's capacity. A thread holds
 * it except while it runs a batch or sleeps. Threads draw jobs straight from the schedulers, taking
 * the passes in turn, and one that sees more work than it can take wakes one other. The caller of
 * {@link #execute} only watches. When its pass ends, it interrupts the threads still running it,
 * and disowns any that do not return in time: their cores and permits go to new threads.
 */
public final class LocalExecutor implements Executor {
  private final WorkerSpec machine;
  private final Capacity capacity;
  private final Overhead overhead =
      new Overhead(Overhead.LEAST_LOCAL_SECONDS, Overhead.LEAST_LOCAL_SECONDS);
  private final Timeouts timeouts = new Timeouts(this);
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition workToDo = lock.newCondition();
  private final Condition batchEnded = lock.newCondition();
  private final Deque<Pass> passes = new ArrayDeque<>();
  private final List<Lane> lanes = new ArrayList<>();
  private int started;
  private boolean closed;

  /** Runs on a machine with these cores, memory, GPUs and labels. Threads start when needed. */
  public LocalExecutor(WorkerSpec machine) {
    this.machine = machine;
    capacity = new Capacity(machine, null);
  }

  @Override
  public Cluster cluster() {
    return Cluster.local(machine.cores(), overhead.seconds());
  }

  @Override
  public List<WorkerSpec> workers() {
    return List.of(machine);
  }

  @Override
  public void execute(Pass pass) {
    if (TaskThread.isWithin(this)) {
      // A task that starts a run holds a core, and might wait for ever for another.
      new CallingThreadExecutor(machine, timeouts).execute(pass);
      return;
    }
    lock.lock();
    try {
      passes.add(pass);
      wakeOne();
    } finally {
      lock.unlock();
    }
    pass.supervise(() -> {}, () -> withdraw(pass));
  }

  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
      passes.forEach(pass -> pass.verdict().end(new Verdict.Cancelled()));
      workToDo.signalAll();
    } finally {
      lock.unlock();
    }
    timeouts.close();
  }

  /** Takes an ended pass off the threads. */
  private void withdraw(Pass pass) throws InterruptedException {
    lock.lock();
    try {
      passes.remove(pass);
      lanesOn(pass).forEach(lane -> lane.thread.interrupt());
      long grace = TimeUnit.MILLISECONDS.toNanos(Pass.GRACE_MILLIS);
      while (grace > 0 && !lanesOn(pass).isEmpty()) {
        grace = batchEnded.awaitNanos(grace);
      }
    } finally {
      try {
        lanesOn(pass).forEach(Lane::disown);
        lanes.forEach(lane -> lane.runners.remove(pass));
        pass.scheduler().abandon();
        wakeOne();
      } finally {
        lock.unlock();
      }
    }
  }

  private List<Lane> lanesOn(Pass pass) {
    List<Lane> busy = new ArrayList<>(lanes);
    busy.removeIf(lane -> lane.pass != pass);
    return busy;
  }

  /** Gets one more thread looking for work, if there is a core for it and may be a job. */
  private void wakeOne() {
    boolean jobs = false;
    for (Pass pass : passes) {
      jobs |= pass.scheduler().hasJobs();
    }
    if (!jobs || !capacity.hasFreeCore()) {
      return;
    }
    if (lock.hasWaiters(workToDo)) {
      workToDo.signal();
    } else if (lanes.size() < machine.cores()) {
      Lane lane = new Lane("goose-" + ++started);
      lanes.add(lane);
      lane.thread.start();
    }
  }

  /** One thread, and the batch that it is running. */
  private final class Lane implements Host {
    private final Thread thread;
    private final Map<Pass, JobRunner> runners = new HashMap<>();
    private @Nullable Pass pass;
    private List<Job> batch = List.of();
    private boolean disowned;

    Lane(String name) {
      thread = new TaskThread(LocalExecutor.this, name, this::work);
    }

    private void work() {
      lock.lock();
      try {
        while (!closed && !disowned) {
          if (!runNextBatch()) {
            sleep();
          }
        }
      } finally {
        lock.unlock();
      }
    }

    private boolean runNextBatch() {
      for (int turn = passes.size(); turn > 0 && capacity.hasFreeCore(); turn--) {
        Pass next = passes.remove();
        passes.add(next);
        try {
          long start = System.nanoTime();
          batch = next.scheduler().next(capacity);
          if (!batch.isEmpty()) {
            run(next, System.nanoTime() - start);
            return true;
          }
        } catch (RuntimeException | Error e) {
          next.verdict().end(new Verdict.Crashed(e));
          return true;
        }
        if (next.scheduler().isSavingCores()) {
          passes.addFirst(passes.removeLast());
          return false;
        }
      }
      return false;
    }

    private void run(Pass current, long nanosToHandOut) {
      JobRunner runner = runners.computeIfAbsent(current, unused -> current.newRunner(this));
      pass = current;
      capacity.takeCore();
      try {
        wakeOne();
        Thread.interrupted(); // Any interrupt so far was meant for an earlier pass.
        lock.unlock();
        try {
          thread.setContextClassLoader(current.run().loader());
          runner.run(Job.callsOf(batch), current.scheduler().batchNanos());
        } finally {
          lock.lock();
        }
      } finally {
        long start = System.nanoTime();
        int jobs = batch.size();
        handBack(current.scheduler());
        overhead.observe((nanosToHandOut + System.nanoTime() - start) / jobs);
      }
    }

    private void handBack(Scheduler scheduler) {
      List<Job> jobs = batch;
      batch = List.of();
      pass = null;
      if (!disowned) {
        capacity.returnCore();
      }
      batchEnded.signalAll();
      for (Job job : jobs) {
        scheduler.handBack(job);
      }
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is in work().
    private void sleep() {
      long nanos = Long.MAX_VALUE;
      for (Pass waiting : passes) {
        nanos = Math.min(nanos, waiting.scheduler().nanosUntilRetry());
      }
      try {
        // A pause may be over while there is no core to spare for the retry; never spin on it.
        workToDo.awaitNanos(nanos > 0 ? nanos : TimeUnit.MILLISECONDS.toNanos(1));
      } catch (InterruptedException e) {
        // It was meant for a pass that this thread has since left.
      }
    }

    private void disown() {
      disowned = true;
      lanes.remove(this);
      capacity.returnCore();
      Scheduler scheduler = scheduler();
      batch.forEach(job -> scheduler.release(job, Double.NaN));
    }

    private Scheduler scheduler() {
      return Objects.requireNonNull(pass).scheduler();
    }

    @Override
    public boolean acquire(int job) {
      lock.lock();
      try {
        return !disowned && scheduler().acquire(batch.get(job), capacity);
      } finally {
        lock.unlock();
      }
    }

    @Override
    public void release(int job, double bytesWritten) {
      lock.lock();
      try {
        scheduler().release(batch.get(job), bytesWritten);
        wakeOne();
      } finally {
        lock.unlock();
      }
    }

    @Override
    public @Nullable Object within(Duration timeout, Attempt attempt) throws Throwable {
      return timeouts.within(timeout, attempt);
    }

    @Override
    public void interrupted() {
      // Only a pass that has ended interrupts this thread, so a task that does so fails alone.
    }
  }
}
