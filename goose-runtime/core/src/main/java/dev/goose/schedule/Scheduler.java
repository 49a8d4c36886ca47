package dev.goose.schedule;

import dev.goose.plan.Cluster;
import dev.goose.program.Agenda;
import dev.goose.program.Block;
import dev.goose.program.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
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
 *            parked &lt;-- backing off, or at a gate
 * </pre>
 *
 * It waits until every slot that it imports is written. It is out from {@link #next} until {@link
 * #handBack}, and its runner hands it back unfinished rather than wait for a pause or a permit.
 *
 * <p>A plan is only a hint. While a worker is idle, its executor takes back the jobs that another
 * has not started, and has the one that is running {@linkplain #split split}. Planning is handed
 * out like a job, so that nothing here takes long or runs the user's code.
 *
 * <p>Three invariants make that safe. Every reader of a slot, or a hold that stands for it, is
 * counted before the slot can be written, so a count of zero means that the value is dead. A block
 * reads only earlier waves, and a plan's jobs form no cycle, so some job can always run. And the
 * storage budget gives way when no job is out, so holding back never deadlocks.
 *
 * <p>Later waves go first, which finishes with values before more are made; within a stage, the
 * plan's order holds. Not thread-safe: the executor guards it, together with the {@link Capacity}.
 */
public final class Scheduler {
  /** A batch should take this many times the overhead, which then costs a few percent. */
  private static final int OVERHEADS_IN_A_BATCH = 30;

  private static final int JOBS_FOR_EACH_CORE_IN_A_SPLIT = 2;

  private final Agenda agenda;
  private final Holdings holdings;
  private final Planner planner;

  private final long batchNanos;
  private final int cores;
  private final Verdict verdict;
  private final Slots slots;
  private final Gates gates;
  private final JobTimes times;
  private final ReadyQueue ready;
  private final PriorityQueue<Job> backingOff =
      new PriorityQueue<>((a, b) -> Long.signum(a.calls().resumeAt() - b.calls().resumeAt()));
  private final List<Planning.Request> unplanned = new ArrayList<>();
  private boolean planning;
  private int segments;
  private long unfinished;
  private int out;
  private boolean abandoned;
  private volatile long knownCalls;

  /**
   * Prepares a pass.
   *
   * @param firstComeFirstServed whether jobs start one by one as they become ready, whatever the
   *     plan's order
   */
  public Scheduler(
      Agenda agenda,
      Holdings holdings,
      Planner planner,
      StorageBudget budget,
      Cluster cluster,
      boolean firstComeFirstServed) {
    this.agenda = agenda;
    this.holdings = holdings;
    this.planner = planner;
    ready = new ReadyQueue(firstComeFirstServed);
    batchNanos =
        firstComeFirstServed ? 0 : (long) (OVERHEADS_IN_A_BATCH * cluster.overheadSeconds() * 1e9);
    cores = cluster.cores();
    verdict = new Verdict(agenda::tolerates);
    slots = new Slots(agenda);
    gates = new Gates(budget);
    times = new JobTimes(agenda.program());
  }

  /** Returns how the pass ends. */
  public Verdict verdict() {
    return verdict;
  }

  /** Returns how many calls are known so far. Safe on any thread. */
  public long knownCalls() {
    return knownCalls;
  }

  /**
   * Returns how long a batch is meant to take. A runner that is well past it hands back the rest.
   */
  public long batchNanos() {
    return batchNanos;
  }

  /** Starts the pass, given the flow's inputs and then its overrides. */
  public void start(List<@Nullable Object> constants) {
    new Expander(agenda, constants, slots, verdict, this::startBlock).activate(holdings.root());
    advance();
  }

  /** Returns the stages to plan next, if there are any and no others are being planned. */
  public @Nullable Planning nextPlanning() {
    if (!hasPlanning() || verdict.isReached()) {
      return null;
    }
    Planning next = new Planning(List.copyOf(unplanned), planner, verdict);
    unplanned.clear();
    planning = true;
    return next;
  }

  /** Takes back stages that have been planned, and starts them. */
  public void handBack(Planning planned) {
    planning = false;
    if (!verdict.isReached()) {
      for (int i = 0; i < planned.requests.size(); i++) {
        Planning.Request request = planned.requests.get(i);
        startJobs(planned.schedules.get(i), request.grid(), request.rank(), request.onFinished());
        request.imports().forEach(request.stage().window(), slots::release);
        request.grid().leave();
        unfinished--;
      }
      advance();
    }
  }

  /**
   * Makes new jobs of the calls after the one that a job is making, if any need not wait for that.
   * The job stays out, with that call alone. Its runner must be paused, or be in another JVM.
   */
  public void split(Job job) {
    if (!verdict.isReached() && job.calls().hasIndependentCalls()) {
      unfinished += job.segment.split(job, JOBS_FOR_EACH_CORE_IN_A_SPLIT * cores);
      advance();
    }
  }

  /**
   * Returns whether calls should be taken from running jobs for a worker with a free core: there is
   * nothing else to give it, and it is not kept idle on purpose.
   */
  public boolean wantsCallsFor(Capacity worker) {
    return ready.size() == 0
        && !hasPlanning()
        && !verdict.isReached()
        && !gates.isSavingCores()
        && !gates.hasBudget(worker);
  }

  /** Returns the next job for a free core, with more if they are known to be brief; or none. */
  public List<Job> next(Capacity worker) {
    if (verdict.isReached()) {
      return List.of();
    }
    while (!backingOff.isEmpty() && nanosUntilRetry() <= 0) {
      ready.add(backingOff.remove());
    }
    Job first = gates.unpark(worker, false);
    if (first == null && !gates.isSavingCores()) {
      first = pollReady(worker);
      if (first == null && out == 0 && !planning && backingOff.isEmpty()) {
        first = gates.unpark(worker, true);
      }
    }
    return first == null ? List.of() : batch(first);
  }

  /** Takes back a job, finished or not, with any permit that it still has. */
  public void handBack(Job job) {
    out--;
    gates.release(job, Double.NaN);
    if (abandoned) {
      job.calls().unload();
    } else if (verdict.isReached()) {
      job.abandon();
    } else if (job.calls().isDone()) {
      unfinished--;
      job.segment.finish(job);
      advance();
    } else if (job.calls().takePause()) {
      backingOff.add(job);
    } else if (!gates.block(job)) {
      ready.add(job);
    }
  }

  /** Returns whether a step's calls need a permit. Safe on any thread. */
  public static boolean needsPermit(Step step) {
    return Gates.mayHoldBack(step);
  }

  /** Returns whether a storage budget limits a worker's files. Safe on any thread. */
  public boolean hasBudget(Capacity worker) {
    return gates.hasBudget(worker);
  }

  /**
   * Lends a permit for calls of a step to a batch that is about to take a core, whatever the
   * storage budget. Returns what gives it back, or null if none is to be had.
   */
  public @Nullable Runnable lend(Step step, Capacity worker) {
    return gates.lend(step, worker);
  }

  /** Gives a running job the permit for its next call, if one is to be had. */
  public boolean acquire(Job job, Capacity worker) {
    return gates.acquire(job, worker);
  }

  /** Takes back a job's permit, if it has one, with the bytes of files written under it, or NaN. */
  public void release(Job job, double bytesWritten) {
    gates.release(job, bytesWritten);
  }

  /** Returns whether a call waits for several cores, so that none should go to other work. */
  public boolean isSavingCores() {
    return gates.isSavingCores() && !verdict.isReached();
  }

  /** Returns whether there are jobs that another free core should look at. */
  public boolean hasJobs() {
    return ready.size() > 0 || hasPlanning() || !gates.isEmpty() || !backingOff.isEmpty();
  }

  /** Returns the nanoseconds until a pause ends, or {@link Long#MAX_VALUE} if there is none. */
  public long nanosUntilRetry() {
    Job first = backingOff.peek();
    return first == null || verdict.isReached()
        ? Long.MAX_VALUE
        : first.calls().resumeAt() - System.nanoTime();
  }

  /** Lets go of the values of the jobs that are not out, once the pass has ended. */
  public void abandon() {
    abandoned = true;
    for (Job job = ready.poll(); job != null; job = ready.poll()) {
      job.abandon();
    }
    backingOff.forEach(Job::abandon);
    backingOff.clear();
    gates.abandon();
  }

  private boolean hasPlanning() {
    return !planning && !unplanned.isEmpty();
  }

  private void advance() {
    slots.drain();
    if (unfinished == 0) {
      verdict.end(new Verdict.Completed());
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // One writer at a time.
  private void startBlock(Block block, Grid grid) {
    int cells = grid.extent.cells();
    knownCalls += block.calls(cells);
    int width = Rollout.width(block, grid.extent, planner.mostCalls());
    BiConsumer<Window, Runnable> starter = (window, next) -> startStage(block, grid, window, next);
    if (width == cells) {
      starter.accept(new Window(0, cells, cells), () -> {});
    } else {
      new Rollout(agenda, block, grid, slots, width, starter).start();
    }
  }

  private void startStage(Block block, Grid grid, Window window, Runnable onFinished) {
    Stage stage = new Stage(agenda, block, grid.extent, window, grid);
    long rank = ((long) -block.wave() << Integer.SIZE) + segments++;
    Schedule known = planner.cachedPlan(stage);
    if (known != null) {
      startJobs(known, grid, rank, onFinished);
      return;
    }
    StageImports imports = new StageImports(agenda, block, grid);
    imports.forEach(window, slots::hold);
    grid.enter(1);
    unfinished++;
    unplanned.add(new Planning.Request(stage, grid, imports, rank, onFinished));
  }

  private void startJobs(Schedule schedule, Grid grid, long rank, Runnable onFinished) {
    unfinished += schedule.jobs();
    new Segment(schedule, grid, rank, slots, times, planner.orders(), ready::add).start(onFinished);
  }

  private @Nullable Job pollReady(Capacity worker) {
    Job job = ready.poll();
    while (job != null
        && !job.isLoaded()
        && (job.segment.holdBack(job) || gates.defer(job, worker))) {
      job = ready.poll();
    }
    return job;
  }

  private List<Job> batch(Job first) {

    // Never more than a share, so that a few brief jobs still spread over the cores.
    int most = first.segment.schedule.isGated() ? 1 : 1 + ready.size() / cores;
    double nanos = times.expected(first);
    List<Job> batch = new ArrayList<>((int) Math.min(most, 1 + batchNanos / nanos));
    for (Job job = first; ; job = Objects.requireNonNull(ready.poll())) {
      if (!job.isLoaded()) {
        job.segment.load(job);
      }
      batch.add(job);
      out++;
      Job next = ready.peek();
      if (next == null || batch.size() == most || next.segment.schedule.isGated()) {
        return batch;
      }
      nanos += times.expected(next);
      if (nanos > batchNanos) {
        return batch;
      }
    }
  }
}
