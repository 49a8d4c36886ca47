package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.annotations.Outcome;
import dev.goose.annotations.TaskContext;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.ReclaimTimer;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.report.RunListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One load, from when it takes a core until it gives it back. */
final class Trip {
  /** Whose calls a trip makes. The dispatcher's monitor is held for all but the making. */
  interface Owner {
    /** Makes the calls. */
    void send(Errand errand);

    /** Returns the pass that first made the calls, if they are being made again. */
    Pass.@Nullable Brief original();

    /** Takes back any permit of its own. */
    void release();

    /** Takes back the calls, however far they got. */
    void takeBack();
  }

  /** How long a trip lasts before its calls may move, and how much longer for each of them. */
  private static final long RECLAIM_NANOS = 20_000_000;

  private static final long RECLAIM_NANOS_FOR_EACH_CALL = 5_000;

  final Mission mission;
  final Member member;

  private final Load load;
  private final Owner owner;
  private final ReclaimTimer timer;
  private final AtomicBoolean reclaiming = new AtomicBoolean();
  private List<Remote> lost = List.of();
  private volatile @Nullable Errand reclaimable;

  /** Takes a core, under the dispatcher's monitor. */
  Trip(Mission mission, Member member, Load load, Owner owner) {
    this.mission = mission;
    this.member = member;
    this.load = load;
    this.owner = owner;
    timer =
        new ReclaimTimer(
            System.nanoTime(), RECLAIM_NANOS + RECLAIM_NANOS_FOR_EACH_CALL * load.movableCalls());
    member.capacity.takeCore();
    mission.trips.add(this);
  }

  /** Goes to the worker and back, unless some inputs must first be made again. */
  void make() {
    Errand errand = new Errand(mission, member, load, owner.original());
    lost = errand.lostInputs();
    if (lost.isEmpty()) {
      reclaimable = owner instanceof Jobs && load.movableCalls() > 0 ? errand : null;
      owner.send(errand);
    }
  }

  /** Returns whether it is time to {@link #reclaim} its calls, under the dispatcher's monitor. */
  boolean isDueForReclaim() {
    return reclaimable != null && timer.takeIfDue() && reclaiming.compareAndSet(false, true);
  }

  /**
   * Takes back the calls that the worker has not started, for others to make. It takes the errand's
   * monitor and then the dispatcher's, so the caller must hold neither.
   */
  void reclaim(Dispatcher dispatcher) {
    Errand errand = reclaimable;
    try {
      if (errand != null && owner instanceof Jobs jobs) {
        errand.reclaim(
            running -> {
              reclaimable = null;
              synchronized (dispatcher) {
                jobs.keepOnly(running);
              }
            });
      }
    } finally {
      reclaiming.set(false);
    }
  }

  /** Gives back the core and the calls, under the dispatcher's monitor. */
  void finish() {
    returnCore();
    if (lost.isEmpty() || mission.pass.status().hasEnded()) {
      owner.takeBack();
    } else {
      mission.recovery.await(lost, owner::takeBack);
    }
  }

  /** Gives back the core and the permits, once, under the dispatcher's monitor. */
  void returnCore() {
    if (mission.trips.remove(this)) {
      member.capacity.returnCore();
      load.returnPermits();
      owner.release();
    }
  }

  /** A scheduler's jobs. */
  static final class Jobs implements Owner {
    private final Pass pass;
    private volatile List<ScheduledJob> jobs;
    private volatile double writtenBytes = Double.NaN;

    Jobs(Mission mission, List<ScheduledJob> jobs) {
      pass = mission.pass;
      this.jobs = jobs;
    }

    @Override
    public void send(Errand errand) {
      JobCursor first = jobs.get(0).calls();
      Step step = first.step();
      boolean isEffect = Load.isEffect(step) && first.order() == null;
      List<Object> keys = isEffect ? first.keys(step, first.cell()) : List.of();
      Messages.Account account = errand.run();
      if (account != null) {
        report(account);
        // Where a later pass might ask for it again, it went alone.
        if (isEffect && succeeded(account)) {
          pass.run().finished(step, keys);
        }
      } else if (errand.mayHaveRun()) {
        if (isEffect && first.attempt() <= step.policy().retries()) {
          first.retryIn(0);
        } else {
          errand.slices().forEach(slice -> failIfAnyEffect(slice, errand.member));
        }
      }
    }

    @Override
    public Pass.@Nullable Brief original() {
      return null;
    }

    @Override
    public void release() {
      pass.scheduler().release(jobs.get(0), writtenBytes);
    }

    @Override
    public void takeBack() {
      jobs.forEach(pass.scheduler()::handBack);
    }

    /** Hands back all but one job, and leaves that only the call that is being made. */
    private void keepOnly(int running) {
      List<ScheduledJob> others = new ArrayList<>(jobs);
      ScheduledJob kept = others.remove(running);
      jobs = List.of(kept);
      others.forEach(pass.scheduler()::handBack);
      pass.scheduler().split(kept);
    }

    private void report(Messages.Account account) {
      writtenBytes = account.writtenBytes();
      pass.countDone(account.results().stream().mapToInt(each -> each.stop().settled()).sum());
      account.tolerated().forEach(pass.status()::tolerate);
      RunListener listener = pass.setting().listener();
      if (listener != null) {
        account.events().forEach(event -> relay(event, listener));
      }
      if (account.fatal() != null) {
        pass.status().end(new PassStatus.TaskFailed(account.fatal()));
      }
    }

    private void failIfAnyEffect(JobSlice slice, Member worker) {
      for (int call = 0; call < slice.size() && !pass.status().hasEnded(); call++) {
        Step step = slice.stepOf(pass.program(), call);
        if (Load.isEffect(step)) {
          var cause =
              new GooseException(
                  "The worker was lost while it ran. It may have had its effect, so it is repeated only if it allows retries.");
          var failure =
              new Outcome.Failure<>(
                  step.name(), slice.keysOf(step, call), cause, worker.toString());
          pass.status().end(new PassStatus.TaskFailed(failure));
        }
      }
    }

    private static boolean succeeded(Messages.Account account) {
      Messages.Result effect = account.results().get(0);
      return effect.stop().calls() > 0
          && account.fatal() == null
          && account.tolerated().isEmpty()
          && effect.written().stream().noneMatch(Messages.Failed.class::isInstance);
    }

    private static void relay(Messages.Event event, RunListener listener) {
      TaskContext call = new Past(event.task(), event.keys(), event.attempt());
      listener.taskStarted(call);
      if (event.cause() == null) {
        listener.taskSucceeded(call, event.elapsed());
      } else {
        listener.taskFailed(call, event.cause(), event.willRetry());
      }
    }
  }

  /** An attempt that has already ended on a worker. */
  private record Past(String task, List<Object> keys, int attempt) implements TaskContext {
    @Override
    public void reportGpuTime(Duration time) {
      throw new IllegalStateException("Only the task itself can report its GPU time");
    }
  }
}
