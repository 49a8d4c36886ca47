package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.annotations.Outcome;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.program.Step;
import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.JobMessages.JobResult;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A remote job whose calls come from the scheduler's jobs. */
final class ScheduledRemoteJob extends RemoteJob {
  /** How much longer it runs for each of its calls, before they may move. */
  private static final long RECLAIM_NANOS_FOR_EACH_CALL = 5_000;

  /** Moving calls makes new jobs, so it is worth this many overheads to wait for a job first. */
  private static final int OVERHEADS_TO_WAIT = 5;

  /** It is worth at most this many more to wait for one that is on time. */
  private static final int OVERHEADS_TO_KEEP_A_PLAN = 100;

  private final Pass pass;
  private final Scheduler scheduler;
  private volatile List<ScheduledJob> jobs;
  private volatile double writtenBytes = Double.NaN;

  private volatile @Nullable Effect effect;

  /** The first call, if it is a side effect. */
  private record Effect(JobCursor calls, Step step, List<Object> keys) {}

  ScheduledRemoteJob(
      RemotePass remote, RemoteWorker worker, CallSelection selection, List<ScheduledJob> jobs) {
    super(remote, worker, selection, remote.pass.scheduler().lookahead().isBrief(jobs.get(0)));
    this.jobs = jobs;
    pass = remote.pass;
    scheduler = pass.scheduler();
    allowReclaimAfter(
        Math.max(RECLAIM_NANOS, nanosUntilLate())
            + RECLAIM_NANOS_FOR_EACH_CALL * selection.movableCalls());
  }

  @Override
  JobRequest newRequest() {
    JobCursor first = jobs.get(0).calls();
    Step step = first.step();
    if (CallSelection.isEffect(step) && first.isToBeMade()) {
      effect = new Effect(first, step, first.keys(step, first.cell()));
    }
    return new JobRequest(this, selection.parts(), null, null);
  }

  @Override
  void accept(JobRequest request, @Nullable JobResult result) {
    Effect first = effect;
    if (result != null) {
      advance(request, result);
      // Where a later pass might ask for it again, it went alone.
      if (first != null && succeeded(result)) {
        pass.run().effects().add(first.step(), first.keys());
      }
    } else if (request.mayHaveRun()) {
      if (first != null && first.calls().attempt() <= first.step().policy().retries()) {
        first.calls().retryIn(0);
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
    return selection.movableCalls() > 0 && super.reclaim();
  }

  /**
   * Hands back all but the job that is running, and leaves that only the call that is being made.
   */
  @Override
  void acceptSoFar(JobRequest request, JobResult soFar) {
    int running = soFar.slices().size() - 1;
    advance(request, soFar);
    request.keepOnlyNextCallOf(running);
    synchronized (remote.run.backend.dispatcher) {
      List<ScheduledJob> others = new ArrayList<>(jobs);
      ScheduledJob kept = others.remove(running);
      jobs = List.of(kept);
      others.forEach(scheduler::handBack);
      scheduler.split(kept);
    }
  }

  /** Returns when to give up the plan for this job. Only where jobs are dear is that long. */
  private long nanosUntilLate() {
    double overhead = remote.run.backend.overheadSeconds();
    double planned = jobs.stream().mapToDouble(ScheduledJob::predictedSeconds).sum();
    double onTime = planned > 0 ? Math.min(planned, OVERHEADS_TO_KEEP_A_PLAN * overhead) : 0;
    return (long) (1e9 * (onTime + OVERHEADS_TO_WAIT * overhead));
  }

  private void advance(JobRequest request, JobResult result) {
    writtenBytes = result.writtenBytes();
    request.advance(result);
    report(result);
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
    if (result.slices().isEmpty()) {
      return false;
    }
    JobMessages.SliceResult effect = result.slices().get(0);
    return effect.stop().calls() > 0
        && result.fatal() == null
        && result.events().stream().noneMatch(RunEvent.FailureTolerated.class::isInstance)
        && effect.written().stream().noneMatch(JobMessages.Failed.class::isInstance);
  }
}
