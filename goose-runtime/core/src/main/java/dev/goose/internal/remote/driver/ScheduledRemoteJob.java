package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.annotations.Outcome;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.program.Step;
import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.JobMessages.JobResult;
import dev.goose.internal.remote.protocol.PassDescription;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A remote job whose calls come from the scheduler's jobs. */
final class ScheduledRemoteJob extends RemoteJob {
  /** How long it runs before its calls may move, and how much longer for each of them. */
  private static final long RECLAIM_NANOS = 20_000_000;

  private static final long RECLAIM_NANOS_FOR_EACH_CALL = 5_000;

  private final Pass pass;
  private final Scheduler scheduler;
  private volatile List<ScheduledJob> jobs;
  private volatile double writtenBytes = Double.NaN;

  /** The request, while it is out and no reclaim is under way or has succeeded. */
  private final AtomicReference<@Nullable JobRequest> reclaimable = new AtomicReference<>();

  ScheduledRemoteJob(
      RemotePass remote, RemoteWorker worker, CallSelection selection, List<ScheduledJob> jobs) {
    super(remote, worker, selection);
    this.jobs = jobs;
    pass = remote.pass;
    scheduler = pass.scheduler();
    allowReclaimAfter(RECLAIM_NANOS + RECLAIM_NANOS_FOR_EACH_CALL * selection.movableCalls());
  }

  @Override
  @Nullable PassDescription original() {
    return null;
  }

  @Override
  void send(JobRequest request) {
    JobCursor first = jobs.get(0).calls();
    Step step = first.step();
    boolean isEffect = CallSelection.isEffect(step) && first.cacheAction() == null;
    List<Object> keys = isEffect ? first.keys(step, first.cell()) : List.of();
    reclaimable.set(selection.movableCalls() > 0 ? request : null);
    JobResult result = request.run();
    if (result != null) {
      report(result);
      // Where a later pass might ask for it again, it went alone.
      if (isEffect && succeeded(result)) {
        pass.run().effects().add(step, keys);
      }
    } else if (request.mayHaveRun()) {
      if (isEffect && first.attempt() <= step.policy().retries()) {
        first.retryIn(0);
      } else {
        request.slices().forEach(this::failIfAnyEffect);
      }
    }
  }

  @Override
  protected void release() {
    super.release();
    scheduler.release(jobs.get(0), writtenBytes);
  }

  @Override
  void returnCalls() {
    jobs.forEach(scheduler::handBack);
  }

  @Override
  protected boolean reclaim() {
    JobRequest request = reclaimable.getAndSet(null);
    if (request != null) {
      remote.placement.reclaiming = true;
      remote.run.backend.threads.execute(() -> reclaim(request));
    }
    return request != null;
  }

  /** Takes the request's monitor and then the dispatcher's, so the caller must hold neither. */
  private void reclaim(JobRequest request) {
    try {
      if (!request.reclaim(this::keepOnlyRunningCall)) {
        reclaimable.set(request);
      }
    } catch (RuntimeException | Error e) {
      pass.crash(e);
    }
    remote.placement.reclaiming = false;
    remote.run.backend.dispatcher.dispatch();
  }

  /**
   * Hands back all but the job that is running, and leaves that only the call that is being made.
   */
  private void keepOnlyRunningCall(JobResult soFar) {
    report(soFar);
    synchronized (remote.run.backend.dispatcher) {
      List<ScheduledJob> others = new ArrayList<>(jobs);
      ScheduledJob kept = others.remove(soFar.slices().size() - 1);
      jobs = List.of(kept);
      others.forEach(scheduler::handBack);
      scheduler.split(kept);
    }
  }

  private void report(JobResult result) {
    writtenBytes = result.writtenBytes();
    pass.countSettled(result.slices().stream().mapToInt(each -> each.stop().settled()).sum());
    for (RunEvent event : result.events()) {
      // Once the pass has ended, a failure may only be an effect of that.
      if (!(event instanceof RunEvent.FailureTolerated && pass.status().hasEnded())) {
        pass.run().events().accept(event);
      }
    }
    if (result.fatal() != null) {
      pass.status().end(new PassStatus.TaskFailed(result.fatal()));
    }
  }

  private void failIfAnyEffect(JobSlice slice) {
    for (int call = 0; call < slice.size() && !pass.status().hasEnded(); call++) {
      Step step = slice.stepOf(pass.program(), call);
      if (CallSelection.isEffect(step)) {
        var cause =
            new GooseException(
                "The worker was lost while it ran. It may have had its effect, so it is repeated only if it allows retries.");
        var failure =
            new Outcome.Failure<>(step.name(), slice.keysOf(step, call), cause, worker.toString());
        pass.status().end(new PassStatus.TaskFailed(failure));
      }
    }
  }

  private static boolean succeeded(JobResult result) {
    JobMessages.SliceResult effect = result.slices().get(0);
    return effect.stop().calls() > 0
        && result.fatal() == null
        && result.events().stream().noneMatch(RunEvent.FailureTolerated.class::isInstance)
        && effect.written().stream().noneMatch(JobMessages.Failed.class::isInstance);
  }
}
