package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.annotations.Outcome;
import dev.goose.internal.dispatch.Assignment;
import dev.goose.internal.dispatch.DemandBuilder;
import dev.goose.internal.dispatch.DriverAssignment;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.dispatch.Placement;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PlanningJob;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.store.Handle;
import dev.goose.spi.Demand;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Chooses the calls of a pass's next remote job, and its worker. */
final class RemotePlacement extends Placement {
  /**
   * Whether a worker is being asked to give up calls. One job's may be enough for all who are idle.
   */
  volatile boolean reclaiming;

  private final RemotePass remote;
  private final RemoteBackend backend;
  private final Scheduler scheduler;
  private final Duration patience;
  private final LocalityQueues nearInputs;
  private final GangPolicy gangs;
  private final boolean hasWaits;

  /** The lanes of a new gang, which have their cores and have yet to be started. */
  private final Queue<RemoteJob> lanes = new ArrayDeque<>();

  private long lastActive = System.nanoTime();
  private int turn;
  private int waitTurn;

  // Only the thread that watches the pass uses these.
  private boolean idle;
  private long idleSince;
  private boolean workersComing;

  RemotePlacement(RemotePass remote, Pass pass, RemoteBackend backend) {
    super(pass);
    this.remote = remote;
    this.backend = backend;
    scheduler = pass.scheduler();
    nearInputs = new LocalityQueues(remote, backend, scheduler);
    gangs = new GangPolicy(remote);
    hasWaits = pass.culled().hasWaitingTasks();
    patience = backend.executor.patience();
  }

  @Override
  protected void refreshWorkers() {
    backend.workers.refresh();
    workersComing =
        idle
            && !pass.status().hasEnded()
            && backend.workers.areComing(demandOfNoCalls(), idleSince);
  }

  @Override
  protected @Nullable Assignment next() {
    if (!lanes.isEmpty()) {
      return lanes.remove();
    }
    PlanningJob planning = scheduler.nextPlanning();
    if (planning != null) {
      return onDriver(planning::run, () -> scheduler.handBack(planning));
    }
    Assignment wait = hasWaits ? nextWait() : null;
    if (wait != null) {
      return wait;
    }
    List<RemoteWorker> free = new ArrayList<>(backend.workers.alive);
    free.removeIf(worker -> isFreeingDisk(worker) || !worker.isFree());
    // A job that needs a permit goes to the worker that asks, so they take turns to ask first.
    Collections.rotate(free, turn);
    if (nearInputs.isEmpty() && remote.recovery.isIdle() && gangs.wantsGang(free)) {
      // A gang can have only the slots that are free, and no job that waits for one outside it.
      if (running.onCores().stream()
          .anyMatch(each -> each instanceof RemoteJob job && job.isDueSoon())) {
        return null;
      } else if (lanes.addAll(gangs.nextLanes(free))) {
        return lanes.remove();
      }
    }
    for (RemoteWorker worker : free) {
      Assignment next = nextFor(worker, free);
      if (next != null) {
        turn++;
        gangs.noteOrdinaryJob();
        return next;
      }
    }
    remote.run.channels().stream().filter(this::hasNoUnsentJob).forEach(WorkerChannel::flush);
    return null;
  }

  @Override
  protected boolean hasIdleWorker() {
    return !reclaiming
        && nearInputs.isEmpty()
        && backend.workers.alive.stream()
            .anyMatch(worker -> worker.isFree() && scheduler.wantsCallsFor(worker.capacity));
  }

  /** Ends a pass that has waited too long for a worker. */
  @Override
  protected void checkProgress() {
    boolean pausing =
        scheduler.nanosUntilRetry() != Long.MAX_VALUE
            || remote.recovery.isPausing()
            || pass.run().abandoned().areAwaited()
            || backend.workers.alive.stream().anyMatch(this::isFreeingDisk);
    boolean wasIdle = idle;
    idle = backend.dispatcher.running().isEmpty() && (!pausing || backend.workers.alive.isEmpty());
    if (!idle || !wasIdle) {
      // The executor cannot be asked under the lock, so the next look is the first to judge.
      idleSince = System.nanoTime();
      lastActive = idleSince;
    } else if (workersComing) {
      lastActive = System.nanoTime();
    } else if (Duration.ofNanos(System.nanoTime() - lastActive).compareTo(patience) > 0) {
      pass.crash(
          new GooseException(
              "No worker is left that can run its remaining tasks, and none joined within "
                  + Quantities.formatSeconds(patience.toMillis() / 1e3)
                  + remote.suspects.describe()));
    }
  }

  @Override
  protected void abandon() {
    for (RemoteJob lane = lanes.poll(); lane != null; lane = lanes.poll()) {
      lane.release();
      lane.handBack();
    }
    remote.recovery.abandon();
    nearInputs.abandon();
    super.abandon();
  }

  /** Computes lost values again once the jobs are done, unless the pass ends first. */
  void recover(List<RemoteValue> lost) {
    AtomicBoolean recovered = new AtomicBoolean();
    synchronized (backend.dispatcher) {
      lastActive = System.nanoTime();
      remote.recovery.await(lost, () -> recovered.set(true));
    }
    backend.dispatcher.execute(this, recovered::get);
  }

  /** Returns a group for each kind of need that the pass has. */
  private Demand demandOfNoCalls() {
    return new DemandBuilder(pass.culled().steps(), pass.context().typical().memoryBytes()).build();
  }

  /** Until files are freed, a storage budget would give way to a figure that is out of date. */
  private boolean isFreeingDisk(RemoteWorker worker) {
    return scheduler.hasBudget(worker.capacity) && remote.run.flush(worker);
  }

  /** A job that is about to be sent carries its worker's frees. */
  private boolean hasNoUnsentJob(WorkerChannel channel) {
    return running.onCores().stream()
        .noneMatch(each -> each instanceof RemoteJob job && job.isUnsentTo(channel.worker));
  }

  /** Returns a job that holds no core. The workers take turns, whether or not they are busy. */
  private @Nullable Assignment nextWait() {
    List<RemoteWorker> workers = new ArrayList<>(backend.workers.alive);
    workers.removeIf(worker -> !worker.takesWaits() || isFreeingDisk(worker));
    Collections.rotate(workers, waitTurn);
    for (RemoteWorker worker : workers) {
      ScheduledJob job = scheduler.nextWait(worker.capacity);
      if (job != null) {
        waitTurn++;
        RemoteWorker near = nearInputs.nearest(job, worker);
        boolean moves =
            near != worker && workers.contains(near) && scheduler.move(job, near.capacity);
        return assignWait(job, moves ? near : worker);
      }
    }
    return null;
  }

  private Assignment assignWait(ScheduledJob job, RemoteWorker worker) {
    if (needsNoWorker(job.calls())) {
      return onDriver(() -> stepOnDriver(job.calls()), () -> scheduler.handBack(job));
    }
    CallSelection selection = new CallSelection(remote, worker);
    selection.addWait(job.calls());
    return new ScheduledRemoteJob(remote, worker, selection, List.of(job));
  }

  private @Nullable Assignment nextFor(RemoteWorker worker, List<RemoteWorker> free) {
    Assignment next = remote.recovery.next(worker);
    while (next == null) {
      List<ScheduledJob> batch = nextBatch(worker);
      if (batch.isEmpty()) {
        return null;
      } else if (batch.get(0).waits()) {
        return assignWait(batch.get(0), worker); // The storage budget has given way to it.
      } else if (batch.stream().anyMatch(job -> needsNoWorker(job.calls()))) {
        return onDriver(
            () -> batch.forEach(job -> stepOnDriver(job.calls())),
            () -> batch.forEach(scheduler::handBack));
      }
      RemoteWorker chosen = batch.get(0).hasPermit() ? worker : bestWorker(batch, free);
      nearInputs.noteBusy(chosen);
      next = select(batch, chosen);
    }
    return next;
  }

  /** Returns jobs for a worker, leaving to others those whose large inputs are there. */
  private List<ScheduledJob> nextBatch(RemoteWorker worker) {
    while (true) {
      List<ScheduledJob> own = nearInputs.takeOwn(worker);
      List<ScheduledJob> batch = own.isEmpty() ? scheduler.next(worker.capacity) : List.of();
      if (batch.isEmpty()) {
        return own.isEmpty() ? nearInputs.takeAny(worker) : own;
      }
      List<ScheduledJob> near = nearInputs.keepNear(batch, worker);
      if (!near.isEmpty()) {
        return near;
      }
    }
  }

  /** Returns a job of some of a batch's calls, or null if its first must wait for a permit. */
  private @Nullable Assignment select(List<ScheduledJob> batch, RemoteWorker worker) {
    CallSelection selection = new CallSelection(remote, worker);
    ScheduledJob first = batch.get(0);
    if (selection.needsPermit(first.calls().step())) {
      if (!acquire(first, worker)) {
        batch.forEach(scheduler::handBack);
        return null;
      }
      selection.permit(first.calls().step());
    }
    List<ScheduledJob> taken = new ArrayList<>(batch.size());
    List<ScheduledJob> refused = new ArrayList<>();
    for (List<ScheduledJob> more = batch; !more.isEmpty(); ) {
      for (ScheduledJob job : more) {
        if (job != first) {
          scheduler.release(job, Double.NaN); // The selection takes its own, one for each step.
        }
        (!needsNoWorker(job.calls()) && selection.add(job.calls()) ? taken : refused).add(job);
      }
      more = selection.wantsMore() ? scheduler.next(worker.capacity) : List.of();
    }
    refused.forEach(scheduler::handBack);
    return new ScheduledRemoteJob(remote, worker, selection, taken);
  }

  private boolean acquire(ScheduledJob job, RemoteWorker worker) {
    worker.capacity.takeCore(); // The scheduler permits a job that is running.
    boolean acquired = scheduler.acquire(job, worker.capacity);
    worker.capacity.returnCore();
    return acquired;
  }

  /**
   * Picks the free worker that fits the first job, then holds most of the inputs, then is idlest.
   */
  private static RemoteWorker bestWorker(List<ScheduledJob> batch, List<RemoteWorker> free) {
    if (free.size() == 1) {
      return free.get(0);
    }
    Map<RemoteWorker, Double> bytes = LocalityQueues.bytesHeld(batch);
    return Collections.max(
        free,
        Comparator.<RemoteWorker, Boolean>comparing(worker -> batch.get(0).fits(worker.spec))
            .thenComparingDouble(worker -> bytes.getOrDefault(worker, 0.0))
            .thenComparingInt(worker -> worker.capacity.freeCores()));
  }

  private Assignment onDriver(Runnable work, Runnable handBack) {
    return new DriverAssignment(this, backend.threads::submit, work, handBack, () -> {});
  }

  /** Returns whether the next call is a side effect that is done, or takes the keys of an input. */
  private boolean needsNoWorker(JobCursor calls) {
    Step step = calls.step();
    return step.operation() instanceof Operation.TakeKeys
        ? calls.isToBeMade() && !(calls.arguments()[0] instanceof Handle)
        : CallSelection.isEffect(step)
            && calls.isToBeMade()
            && pass.run().effects().contains(step, calls.keys(step, calls.cell()));
  }

  private void stepOnDriver(JobCursor calls) {
    while (!calls.isDone() && needsNoWorker(calls)) {
      Step step = calls.step();
      if (!(step.operation() instanceof Operation.TakeKeys take)) {
        calls.complete(Handle.of(null));
        continue;
      }
      try {
        calls.complete(take.keysOf(calls.arguments()[0], pass.program()));
      } catch (RuntimeException e) {
        List<Object> keys = calls.keys(step, calls.cell());
        calls.complete(
            pass.status().failAllKeys(step, new Outcome.Failure<>(take.collection(), keys, e)));
      }
    }
  }
}
