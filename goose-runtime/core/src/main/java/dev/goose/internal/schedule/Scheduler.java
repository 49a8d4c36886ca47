package dev.goose.internal.schedule;

import dev.goose.annotations.Outcome;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.StagePlanner;
import dev.goose.plan.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for one pass, which job runs next and when each value is dead.
 *
 * <p>A job is in exactly one state:
 *
 * <pre>
 * waiting --&gt; ready --&gt; out --&gt; finished
 *             |   ^      |
 *             v   |      v
 *            parked &lt;-- backing off, or waiting for a permit
 * </pre>
 *
 * It waits until every slot that it imports is written. It is out from {@link #next} until {@link
 * #handBack}, and its runner hands it back unfinished rather than wait for a pause or a permit. A
 * member of a {@link JobGang} stays waiting or ready, in no queue, until its result is back. A job
 * that holds no core is parked as soon as it is ready, and is out from {@link #nextWait}.
 *
 * <p>A plan is only a hint. While a worker is idle, the dispatcher takes back the jobs that another
 * has not started, and has the one that is running {@linkplain #split split}. Planning is handed
 * out like a job, so that no optimiser or task runs here.
 *
 * <p>Three invariants make that safe. Every reader of a slot, or a hold that stands for it, is
 * counted before the slot can be written, so a count of zero means that the value is dead. A stage
 * reads only earlier waves or keys, and a plan's jobs form no cycle, so some job can always run.
 * And the storage budget gives way when no job is out, so holding back never deadlocks.
 *
 * <p>Later waves go first, which finishes with values before more are made; within a stage, the
 * plan's order holds. Not thread-safe: the dispatcher guards it, together with the {@link
 * WorkerCapacity}.
 */
public final class Scheduler {
  /** A batch should take this many times the overhead, which then costs a few percent. */
  public static final int OVERHEADS_IN_A_BATCH = 30;

  private final CulledProgram culled;
  private final RetainedValues retained;
  private final StagePlanner planner;

  private final long batchNanos;
  private final int cores;
  private final PassStatus status;
  private final Slots slots;
  private final Permits permits;
  private final AbandonedAttempts abandonedAttempts;
  private final JobTimes times;
  private final ReadyQueue ready;
  private final RetryingJobs retrying;
  private final Lookahead lookahead;
  private final PriorityQueue<ScheduledJob> backingOff =
      new PriorityQueue<>((a, b) -> Long.signum(a.calls().resumeAt() - b.calls().resumeAt()));
  private final Stages stages;

  private int out;
  private boolean abandoned;

  /**
   * Prepares a pass.
   *
   * @param firstComeFirstServed whether jobs start one by one as they become ready, whatever the
   *     plan's order
   */
  public Scheduler(
      CulledProgram culled,
      RetainedValues retained,
      StagePlanner planner,
      StorageBudget budget,
      AbandonedAttempts abandonedAttempts,
      Consumer<RunEvent> events,
      Cluster cluster,
      boolean firstComeFirstServed,
      boolean keepGoing) {
    this.culled = culled;
    this.retained = retained;
    this.planner = planner;
    ready = new ReadyQueue(firstComeFirstServed);
    batchNanos =
        firstComeFirstServed ? 0 : (long) (OVERHEADS_IN_A_BATCH * cluster.overheadSeconds() * 1e9);
    cores = cluster.cores();
    retrying = new RetryingJobs(cores, this::enqueue);
    status = new PassStatus(culled::tolerates, keepGoing, events);
    slots = new Slots(culled);
    permits = new Permits(budget, abandonedAttempts);
    this.abandonedAttempts = abandonedAttempts;
    times = new JobTimes(culled.program());
    lookahead = new Lookahead(this, ready, times);
    stages = new Stages(culled, planner, slots, times, this::enqueue);
  }

  /** Returns how the pass ends. */
  public PassStatus status() {
    return status;
  }

  /** Returns how many calls are known so far. Safe on any thread. */
  public long knownCalls() {
    return stages.knownCalls();
  }

  /**
   * Returns how long a batch is meant to take. A runner that is well past it hands back the rest.
   */
  public long batchNanos() {
    return batchNanos;
  }

  /** Returns what hands out jobs before they are ready. */
  public Lookahead lookahead() {
    return lookahead;
  }

  /** Starts the pass, given the flow's inputs and then its overrides. */
  public void start(List<@Nullable Object> constants) {
    new GridActivator(culled, constants, slots, status, batchNanos, stages::start)
        .activate(retained.root());
    advance();
  }

  /** Returns the stages to plan next, if there are any and no others are being planned. */
  public @Nullable PlanningJob nextPlanning() {
    return status.hasEnded() ? null : stages.nextPlanning(status);
  }

  /** Takes back stages that have been planned, and starts them. */
  public void handBack(PlanningJob planned) {
    if (!status.hasEnded()) {
      stages.start(planned);

      advance();
    }
  }

  /**
   * Makes new jobs of the calls after the one that a job is making, if any need not wait for that.
   * The job stays out, with that call alone. Its runner must be paused, or be in another JVM.
   */
  public void split(ScheduledJob job) {
    if (!status.hasEnded() && job.calls().hasIndependentCalls()) {
      stages.split(job);
      advance();
    }
  }

  /**
   * Splits some fused jobs that wait for others, so that each part can start as soon as what it
   * reads is there. Returns whether there were any to look at.
   */
  public boolean splitWaiting() {
    boolean any = stages.splitWaiting();
    if (any) {
      advance();
    }
    return any;
  }

  /**
   * Returns whether calls should be taken from running jobs for a worker with a free core: there is
   * nothing else to give it, and it is not kept idle on purpose.
   */
  public boolean wantsCallsFor(WorkerCapacity worker) {
    return !hasReadyWork()
        && !status.hasEnded()
        && !permits.isSavingCores()
        && !(culled.program().writesFiles() && permits.hasBudget(worker));
  }

  /** Returns the next job for a free core, with more if they are known to be brief; or none. */
  public List<ScheduledJob> next(WorkerCapacity worker) {
    if (status.hasEnded()) {
      return List.of();
    }
    catchUpWithTime();
    ScheduledJob first = permits.unpark(worker, false);
    if (first == null && !permits.isSavingCores()) {
      first = pollReady(worker);
      if (first == null && out == 0 && !stages.isPlanning() && backingOff.isEmpty()) {
        first = permits.unpark(worker, true);
      }
    }
    return first == null ? List.of() : batch(first, worker);
  }

  /** Returns the next job that holds no core, with its permit for a worker; or null. */
  public @Nullable ScheduledJob nextWait(WorkerCapacity worker) {
    if (status.hasEnded()) {
      return null;
    }
    catchUpWithTime();
    ScheduledJob job = permits.isEmpty() ? null : permits.unparkWait(worker, this::holdBack);
    if (job != null) {
      handOut(job);
    }
    return job;
  }

  /** Has a wait that was handed out for one worker go to another, if that has room for it. */
  public boolean move(ScheduledJob wait, WorkerCapacity worker) {
    return permits.move(wait, worker);
  }

  /** Takes back a job, finished or not, with any permit that it still has. */
  public void handBack(ScheduledJob job) {
    out--;
    permits.release(job, Double.NaN);
    if (abandoned) {
      job.calls().unload();
    } else if (status.hasEnded()) {
      job.abandon();
    } else if (job.calls().isDone()) {
      retrying.remove(job);
      stages.finish(job);
      advance();
    } else if (job.calls().takePause()) {
      retrying.add(job);
      backingOff.add(job);
    } else if (!permits.block(job)) {
      ready.add(job);
    }
  }

  /** Returns whether a storage budget limits a worker's files. Safe on any thread. */
  public boolean hasBudget(WorkerCapacity worker) {
    return permits.hasBudget(worker);
  }

  /**
   * Returns whether a job must be handed out by itself. A worker could refuse it a permit, or it
   * writes files in a caching run, where they would wait for the whole batch before they are read.
   */
  public boolean goesAlone(ScheduledJob job, WorkerCapacity worker) {
    return job.waits()
        || (job.needsPermits()
            && (job.stage.schedule.hasNeeds() || hasBudget(worker) || planner.actions() != null));
  }

  /**
   * Lends a permit for calls of a step to a batch that is about to take a core, whatever the
   * storage budget. Returns what gives it back, or null if none is to be had.
   */
  public @Nullable Runnable lend(Step step, WorkerCapacity worker) {
    return permits.lend(step, worker);
  }

  /** Gives a running job the permit for its next call, if one is to be had. */
  public boolean acquire(ScheduledJob job, WorkerCapacity worker) {
    return permits.acquire(job, worker);
  }

  /** Takes back a job's permit, if it has one, with the bytes of files written under it, or NaN. */
  public void release(ScheduledJob job, double bytesWritten) {
    permits.release(job, bytesWritten);
  }

  /** Returns whether a call waits for memory or GPUs that are taken on a worker. */
  public boolean lacksRoomOn(WorkerCapacity worker) {
    return permits.lacksRoomOn(worker);
  }

  /** Returns whether a call waits for several cores, so that none should go to other work. */
  public boolean isSavingCores() {
    return permits.isSavingCores() && !status.hasEnded();
  }

  /** Returns whether there is work that needs only a free core. */
  public boolean hasReadyWork() {
    return ready.size() > 0 || stages.hasPlanning();
  }

  /** Visits the remaining calls of the jobs that are out, or wait for no value. */
  public void forEachCallOfReadyJobs(JobCursor.CallVisitor visit) {
    stages.forEachCallOfReadyJobs(visit);
  }

  /** Returns whether a job is ready that should start before another. */
  public boolean hasReadyBefore(ScheduledJob job) {
    ScheduledJob first = ready.peek();
    return first != null && first.compareTo(job) < 0;
  }

  /** Returns whether there is work that is not out, even if it waits for a permit or a pause. */
  public boolean hasJobs() {
    return hasReadyWork() || !permits.isEmpty() || !backingOff.isEmpty();
  }

  /** Returns the nanoseconds until a pause ends, or {@link Long#MAX_VALUE} if there is none. */
  public long nanosUntilRetry() {
    ScheduledJob first = backingOff.peek();
    return first == null || status.hasEnded()
        ? Long.MAX_VALUE
        : first.calls().resumeAt() - System.nanoTime();
  }

  /** Lets go of the values of the jobs that are not out, once the pass has ended. */
  public void abandon() {
    abandoned = true;
    for (ScheduledJob job = ready.poll(); job != null; job = ready.poll()) {
      job.abandon();
    }
    backingOff.forEach(ScheduledJob::abandon);
    backingOff.clear();
    permits.abandon();
  }

  /** Returns whether the next job is simply the first that is ready, with no cache to ask. */
  boolean startsOnlyReadyJobs() {
    return permits.isEmpty() && backingOff.isEmpty() && planner.actions() == null;
  }

  void handOut(ScheduledJob job) {
    if (!job.isLoaded()) {
      job.stage.load(job);
    }
    out++;
  }

  private void enqueue(ScheduledJob job) {
    if (!job.waits() || !permits.block(job)) {
      ready.add(job);
    }
  }

  private void catchUpWithTime() {
    while (!backingOff.isEmpty() && nanosUntilRetry() <= 0) {
      enqueue(backingOff.remove());
    }
    if (!abandonedAttempts.isEmpty()) {
      failCallsThatCanNeverStart();
    }
  }

  private void failCallsThatCanNeverStart() {
    for (ScheduledJob job = permits.unparkStuck(); job != null; job = permits.unparkStuck()) {
      handOut(job);
      JobCursor calls = job.calls();
      Step step = calls.step();
      var cause =
          new TimeoutException(
              "It could not start, since all that maxConcurrent allows are earlier attempts, which were interrupted over %s ago and have not ended"
                  .formatted(
                      Quantities.formatSeconds(abandonedAttempts.patience.toMillis() / 1e3)));
      var failure = new Outcome.Failure<>(step.name(), calls.keys(step, calls.cell()), cause);
      calls.completeAll(status.fail(step, failure));
      handBack(job);
    }
  }

  private void advance() {
    slots.drain();
    if (stages.areFinished()) {
      status.end(new PassStatus.Completed());
    }
  }

  @Nullable ScheduledJob pollReady(WorkerCapacity worker) {
    ScheduledJob job = ready.poll();
    while (job != null && (holdBack(job) || (!job.isLoaded() && permits.defer(job, worker)))) {
      job = ready.poll();
    }
    return job;
  }

  /** Parks a job that would start on new values while many lie idle, and returns whether it did. */
  private boolean holdBack(ScheduledJob job) {
    return !job.isLoaded() && (job.stage.holdBack(job) || retrying.holdBack(job));
  }

  private List<ScheduledJob> batch(ScheduledJob first, WorkerCapacity worker) {
    // Never more than a share, so that a few brief jobs still spread over the cores.
    int share = 1 + ready.size() / cores;
    double nanos = times.expected(first);
    List<ScheduledJob> batch = new ArrayList<>((int) Math.min(share, 1 + batchNanos / nanos));
    for (ScheduledJob job = first; ; job = Objects.requireNonNull(ready.poll())) {
      handOut(job);
      batch.add(job);
      ScheduledJob next = ready.peek();
      if (next == null
          || batch.size() == share
          || goesAlone(job, worker)
          || goesAlone(next, worker)) {
        return batch;
      }
      nanos += times.expected(next);
      if (nanos > batchNanos) {
        return batch;
      }
    }
  }
}
