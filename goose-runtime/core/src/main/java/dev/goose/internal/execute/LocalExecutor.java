package dev.goose.internal.execute;

import dev.goose.internal.schedule.Batch;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.PlanningJob;
import dev.goose.internal.schedule.ReclaimTimer;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.schedule.WorkerCapacity;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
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
 * <p>One lock guards the passes, their schedulers and the machine's capacity. A thread holds it
 * except while it runs a batch or sleeps. Threads draw jobs straight from the schedulers, taking
 * the passes in turn, and one that sees more work than it can take wakes one other. The caller of
 * {@link #execute} only watches. When its pass ends, it interrupts the threads still running it,
 * and disowns any that do not return in time: their cores and permits go to new threads.
 */
public final class LocalExecutor implements Executor {
  /**
   * How long a batch runs before its calls may move, and how much longer for each of them. With
   * less, a job is split whenever its thread briefly loses its core, as it does to the JIT
   * compiler.
   */
  private static final long RECLAIM_NANOS = 3_000_000;

  private static final long RECLAIM_NANOS_FOR_EACH_CALL = 1_000;
  private static final long STARVED_NANOS = 250_000_000;

  private final WorkerSpec machine;
  private final WorkerCapacity capacity;
  private final OverheadEstimate overhead =
      new OverheadEstimate(
          OverheadEstimate.LEAST_LOCAL_SECONDS, OverheadEstimate.LEAST_LOCAL_SECONDS);
  private final Timeouts timeouts = new Timeouts(this);
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition workToDo = lock.newCondition();
  private final Condition batchEnded = lock.newCondition();
  private final Deque<Pass> passes = new ArrayDeque<>();
  private final List<Lane> lanes = new ArrayList<>();
  private int addedLanes;
  private int started;
  private boolean closed;

  /** Runs on a machine with these cores, memory, GPUs and labels. Threads start when needed. */
  public LocalExecutor(WorkerSpec machine) {
    this.machine = machine;
    capacity = new WorkerCapacity(machine, null);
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
    pass.supervise(() -> watch(pass), () -> withdraw(pass));
  }

  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
      passes.forEach(pass -> pass.status().end(new PassStatus.Cancelled()));
      workToDo.signalAll();
    } finally {
      lock.unlock();
    }
    timeouts.close();
  }

  /** Looks for calls for an idle core, and for a core for a pass that can get none. */
  private void watch(Pass pass) {
    lock.lock();
    try {
      if (reclaim()) {
        wakeOne();
      } else if (isStarved(pass)) {
        new Lane(pass).start();
        addedLanes++;
      }
    } finally {
      lock.unlock();
    }
  }

  /** Takes unstarted calls from a running batch if a core is idle, and returns whether it did. */
  private boolean reclaim() {
    for (int i = 0; i < lanes.size() && capacity.hasFreeCore(); i++) {
      if (lanes.get(i).reclaimCalls()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns whether a pass has work, and all the threads are waiting in other passes' tasks. One of
   * those may have started this pass from a thread of its own, and be waiting for it.
   */
  private boolean isStarved(Pass pass) {
    return pass.ageNanos() > STARVED_NANOS
        && !capacity.hasFreeCore()
        && pass.scheduler().hasJobs()
        && lanesOn(pass).isEmpty()
        && !hasLaneOfItsOwn(pass)
        && lanes.stream().anyMatch(lane -> lane.pass != null)
        && lanes.stream().allMatch(lane -> lane.pass == null || lane.isWaiting());
  }

  private boolean hasLaneOfItsOwn(Pass pass) {
    return lanes.stream().anyMatch(lane -> lane.only == pass);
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
        addedLanes -= addedLanes > 0 && hasLaneOfItsOwn(pass) ? 1 : 0;
        lanesOn(pass).forEach(Lane::disown);
        lanes.forEach(lane -> lane.runners.remove(pass));
        pass.scheduler().abandon();
        lanes.removeIf(lane -> lane.only == pass);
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
    } else if (lanes.size() - addedLanes < machine.cores()) {
      new Lane(null).start();
    }
  }

  /** One thread, and the batch that it is running. */
  private final class Lane implements RunnerHost {
    private final Thread thread;
    private final Map<Pass, JobRunner> runners = new HashMap<>();

    /** The one pass that it serves, if it was added for that. It then counts as no core. */
    private final @Nullable Pass only;

    private @Nullable Pass pass;
    private List<ScheduledJob> jobs = List.of();
    private @Nullable Batch batch;
    private ReclaimTimer timer = new ReclaimTimer(0, 0);
    private boolean disowned;

    Lane(@Nullable Pass only) {
      this.only = only;
      thread = new TaskThread(LocalExecutor.this, "goose-" + ++started, this::work);
    }

    private void start() {
      lanes.add(this);
      thread.start();
    }

    private void work() {
      lock.lock();
      try {
        while (!closed && !disowned && (only == null || passes.contains(only))) {
          if (only != null ? !runNext(only) : !runNextOfAny() && !reclaim()) {
            sleep();
          }
        }
      } finally {
        lock.unlock();
      }
    }

    private boolean runNextOfAny() {
      for (int turn = passes.size(); turn > 0 && capacity.hasFreeCore(); turn--) {
        Pass next = passes.remove();
        passes.add(next);
        if (runNext(next)) {
          return true;
        } else if (next.scheduler().isSavingCores()) {
          passes.addFirst(passes.removeLast());
          return false;
        }
      }
      return false;
    }

    /** Plans a pass's stages or runs a batch of its jobs, and returns whether it had either. */
    private boolean runNext(Pass next) {
      Scheduler scheduler = next.scheduler();
      try {
        long start = System.nanoTime();
        PlanningJob planning = scheduler.nextPlanning();
        if (planning != null) {
          runUnlocked(next, planning::run);
          scheduler.handBack(planning);
          return true;
        }
        jobs = nextJobs(scheduler);
        if (jobs.isEmpty()) {
          return false;
        }
        runBatch(next, start);
      } catch (RuntimeException | Error e) {
        next.status().end(new PassStatus.Crashed(e));
      }
      return true;
    }

    private List<ScheduledJob> nextJobs(Scheduler scheduler) {
      if (only == null) {
        return scheduler.next(capacity);
      }
      capacity.returnCore(); // The scheduler gives a permit only to a worker with a free core.
      try {
        return scheduler.next(capacity);
      } finally {
        capacity.takeCore();
      }
    }

    private void runBatch(Pass current, long askedAt) {
      long now = System.nanoTime();
      long nanosToHandOut = now - askedAt;
      Scheduler scheduler = current.scheduler();
      JobRunner runner = runners.computeIfAbsent(current, unused -> current.newRunner(this));
      List<JobCursor> calls = ScheduledJob.callsOf(jobs);
      Batch running = new Batch(calls);
      batch = running;
      timer =
          new ReclaimTimer(
              now, RECLAIM_NANOS + RECLAIM_NANOS_FOR_EACH_CALL * calls.get(0).mostCalls());
      try {
        runUnlocked(current, () -> runner.run(running, scheduler.batchNanos()));
      } finally {
        long start = System.nanoTime();
        List<ScheduledJob> kept = running.kept(jobs);
        jobs = List.of();
        batch = null;
        for (ScheduledJob job : kept) {
          scheduler.handBack(job);
        }
        overhead.observe((nanosToHandOut + System.nanoTime() - start) / calls.size());
      }
    }

    /** Does some of a pass's work on a core, without the lock. */
    private void runUnlocked(Pass current, Runnable work) {
      pass = current;
      if (only == null) {
        capacity.takeCore();
      }
      try {
        wakeOne();
        Thread.interrupted(); // Any interrupt so far was meant for an earlier pass.
        lock.unlock();
        try {
          thread.setContextClassLoader(current.run().loader());
          work.run();
        } finally {
          lock.lock();
        }
      } finally {
        pass = null;
        if (!disowned && only == null) {
          capacity.returnCore();
        }
        batchEnded.signalAll();
      }
    }

    /** Hands back what its batch has not started, if it is time to, and returns whether it did. */
    private boolean reclaimCalls() {
      Batch running = batch;
      Pass current = pass;
      if (running == null
          || current == null
          || !current.scheduler().wantsCallsFor(capacity)
          || !timer.takeIfDue()) {
        return false;
      }
      try {
        return Boolean.TRUE.equals(running.whileInCall(() -> reclaimCalls(running, scheduler())));
      } catch (RuntimeException | Error e) {
        current.status().end(new PassStatus.Crashed(e));
        return false;
      }
    }

    private boolean reclaimCalls(Batch paused, Scheduler scheduler) {
      if (!paused.hasMovableCalls()) {
        return false;
      }
      ScheduledJob running = jobs.get(paused.position());
      List<ScheduledJob> kept = paused.kept(jobs);
      paused.keepOnlyCurrent();
      kept.stream().filter(job -> job != running).forEach(scheduler::handBack);
      if (scheduler.wantsCallsFor(capacity)) {
        scheduler.split(running);
      }
      return true;
    }

    /** Returns whether its task waits for another thread, rather than computes or sleeps. */
    private boolean isWaiting() {
      StackTraceElement[] stack = timeouts.threadWorkingFor(thread).getStackTrace();
      return stack.length > 0
          && !lock.hasQueuedThread(thread)
          && (stack[0].getMethodName().equals("park")
              || stack[0].getMethodName().startsWith("wait"));
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is in work().
    private void sleep() {
      long nanos = only == null ? Long.MAX_VALUE : STARVED_NANOS;
      for (Pass waiting : passes) {
        nanos = Math.min(nanos, waiting.scheduler().nanosUntilRetry());
      }
      try {
        // A pause may be over while there is no core to spare for the retry; never spin on it.
        (only == null ? workToDo : batchEnded)
            .awaitNanos(nanos > 0 ? nanos : TimeUnit.MILLISECONDS.toNanos(1));
      } catch (InterruptedException e) {
        // It was meant for a pass that this thread has since left.
      }
    }

    private void disown() {
      disowned = true;
      lanes.remove(this);
      if (only == null) {
        capacity.returnCore();
      }
      Scheduler scheduler = scheduler();
      if (batch != null) {
        batch.kept(jobs).forEach(job -> scheduler.release(job, Double.NaN));
      }
    }

    private Scheduler scheduler() {
      return Objects.requireNonNull(pass).scheduler();
    }

    @Override
    public boolean acquire(int job) {
      lock.lock();
      try {
        return !disowned && scheduler().acquire(jobs.get(job), capacity);
      } finally {
        lock.unlock();
      }
    }

    @Override
    public void release(int job, double bytesWritten) {
      lock.lock();
      try {
        scheduler().release(jobs.get(job), bytesWritten);
        wakeOne();
      } finally {
        lock.unlock();
      }
    }

    @Override
    public @Nullable Object within(Duration timeout, UserCode attempt) throws Throwable {
      return timeouts.within(timeout, attempt);
    }

    @Override
    public void interrupted() {
      // Only a pass that has ended interrupts this thread, so a task that does so fails alone.
    }
  }
}
