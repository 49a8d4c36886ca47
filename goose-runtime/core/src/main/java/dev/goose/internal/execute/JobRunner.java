package dev.goose.internal.execute;

import dev.goose.annotations.Outcome;
import dev.goose.internal.cache.CacheFailedException;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.flow.Policy;
import dev.goose.internal.memory.Headroom;
import dev.goose.internal.memory.Reservation;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.store.Handle;
import dev.goose.internal.store.PinnedInputs;
import dev.goose.internal.store.SpillException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs on one thread: it makes their calls in order, times them, and frees values as it goes.
 * It waits only for room on the heap. For a back-off or a missing permit it leaves the job where it
 * is, to be handed back.
 */
final class JobRunner {
  /** How many times longer than expected a batch may take before the rest is handed back. */
  private static final int OVERRUN = 4;

  private final PassContext context;
  private final RunContext run;
  private final RunnerState state;
  private final ArgumentGuard guard;
  private final CallMemory memory;
  private final CallResults results;
  private final BuiltInRunner builtIns;
  private final Batch batch;
  private final RunnerHost host;
  private final PassStatus status;
  private final boolean listening;
  private final boolean conditional;

  JobRunner(PassContext context, RunnerState state, Batch batch, RunnerHost host) {
    this.context = context;
    this.state = state;
    this.batch = batch;
    this.host = host;
    run = context.run;
    guard = state.guard;
    memory = state.memory;
    results = new CallResults(context, state);
    builtIns = new BuiltInRunner(context, results, host);
    status = host.status();
    listening = run.options().listening();
    conditional = !context.program.conditions().isEmpty();
  }

  /** Runs each job as far as it will go, and stops early if they prove far slower than expected. */
  void run(long expectedNanos) {
    long start = System.nanoTime();
    long jobStart = start;
    for (JobCursor job = batch.next(); job != null; job = batch.next()) {
      while (!job.isDone() && !status.hasEnded() && advance(job) && !batch.isStopping()) {
        memory.spillIfNeeded();
      }
      long now = System.nanoTime();
      job.took(now - jobStart);
      jobStart = now;
      if ((now - start) / OVERRUN > expectedNanos) {
        break;
      }
    }
    memory.spillIfNeeded();
    Headroom.await();
  }

  /** Takes a job's next step, and returns whether it can go on. */
  private boolean advance(JobCursor job) {
    Headroom.await();
    Step step = job.step();
    Handle.Absent unmet = conditional ? job.absence() : null;
    CacheAction action = unmet instanceof Handle.Skipped ? null : job.cacheAction();
    // The cache comes first, since the conditions of a hit may have been left out with its reads.
    if (action instanceof CacheAction.Load load) {
      if (step.needsPermits() && !host.acquire(batch.position())) {
        return false;
      }
      load(job, load, new Attempt(job, step, new Object[0], 0, run.scratch()));
    } else if (action instanceof CacheAction.Skip) {
      // A side effect that is done is skipped too, and what waits for it must go on.
      boolean effect = step.operation() instanceof Operation.Call call && call.effect();
      job.completeAll(effect ? Handle.of(null) : Handle.Unneeded.HANDLE);
    } else if (unmet != null) {
      job.completeAll(status.passOnUnmet(step, unmet));
    } else if (step.operation() instanceof Operation.Call call) {
      return call(job, step, call);
    } else {
      builtIns.run(job, job.arguments());
    }
    return settledWithoutAttempt(step);
  }

  private boolean call(JobCursor job, Step step, Operation.Call call) {
    Object[] handles = job.arguments();
    if (step.shape() == Step.Shape.BRANCH
        && (handles[0] instanceof Handle.Skipped || handles[1] instanceof Handle.Skipped)) {
      Object other = handles[handles[0] instanceof Handle.Skipped ? 1 : 0];
      Handle.retain(other);
      job.complete(other);
      return settledWithoutAttempt(step);
    }
    Attempt in = new Attempt(job, step, handles, call.arguments(), run.scratch());
    Handle.Absent upstream = in.unwrap();
    if (upstream != null || (call.effect() && run.effects().contains(step, in.keys()))) {
      job.completeAll(upstream != null ? status.passOn(step, upstream) : Handle.of(null));
      return settledWithoutAttempt(step);
    }
    boolean settled =
        step.needsPermits() ? attemptIfPermitted(job, call, in) : attempt(job, call, in);
    if (settled) {
      state.countSettled();
    }
    return settled;
  }

  /** Counts a call and returns true. Its job may have been handed out with the call's permit. */
  private boolean settledWithoutAttempt(Step step) {
    if (step.needsPermits()) {
      host.release(batch.position(), Double.NaN);
    }
    if (step.operation() instanceof Operation.Call) {
      state.countSettled();
    }
    return true;
  }

  private void load(JobCursor job, CacheAction.Load action, Attempt in) {
    try {
      memory.begin(in, run.loadsMemory, action.entry() == null, status);
      Reservation claim = memory.reservation();
      Object value;
      batch.enterCall();
      try {
        Supplier<@Nullable Object> loader = () -> run.workerCache(action.place()).load(action, in);
        value = claim == null ? loader.get() : claim.measure(loader);
      } finally {
        batch.leaveCall();
      }
      in.measureFiles();
      results.write(job, in, value, ((Operation.Call) in.step.operation()).parts(), -1);
    } catch (Throwable thrown) {
      Throwable cause = explainIfOutOfMemory(in, thrown);
      if (cause instanceof OutOfMemoryError && !in.alone) {
        load(job, action, in.repeatAlone());
        return;
      }
      // What it needs was culled, so the pass must be planned again. It is never an outcome.
      Outcome.Failure<?> failure = in.failure(cause);
      status.end(new PassStatus.TaskFailed(failure));
      job.completeAll(status.fail(in.step, failure));
    } finally {
      memory.end(in, false);
      in.end();
    }
  }

  /** Stores a result if the cache wants it, and returns the value to go on with. */
  private @Nullable Object keep(
      JobCursor job, Operation.Call call, Attempt in, @Nullable Object result) {
    if (!(job.cacheAction() instanceof CacheAction.Keep action)) {
      return result;
    }
    if (result != null || call.parts().isEmpty()) {
      // A result that holds the path of a scratch file is refused here, before it can be stored.
      in.checkFiles(result);
      String task = call.task().qualifiedName();
      run.runningCalls.checkArguments();
      in.storedSince = Instant.now();
      result = run.workerCache(action.place()).keep(action, task, result, in.values(), in);
      in.measureFiles();
    }
    return result;
  }

  private boolean attemptIfPermitted(JobCursor job, Operation.Call call, Attempt in) {
    if (!host.acquire(batch.position())) {
      return false;
    }
    try {
      return attempt(job, call, in);
    } finally {
      host.release(batch.position(), in.bytesWritten());
    }
  }

  /** Makes one attempt, and returns whether the call is settled rather than to be retried. */
  private boolean attempt(JobCursor job, Operation.Call call, Attempt in) {
    if (listening) {
      host.events().accept(new RunEvent.AttemptStarted(in));
    }
    long start = listening ? System.nanoTime() : 0;
    Step culprit = in.step;
    TaskMetrics metrics = state.metricsOf(call);
    boolean began = false;
    List<ArgumentGuard.Watched> watched = List.of();
    batch.attempt = in;
    try {
      prepare(job, call);
      memory.begin(in, metrics.memory, metrics.wantsMemory(), status);
      watched =
          guard.watch(in, call, memory.reservation() != null || in.inputs != PinnedInputs.NONE);
      for (int i = 0; call.takesResources() && i < in.size(); i++) {
        if (in.<Object>get(i) instanceof Resources.Recipe recipe) {
          culprit = context.program.steps().get(recipe.step());
          in.set(i, run.resources.get(culprit, recipe, in));
          culprit = in.step;
        }
      }
      began = true;
      Object result = invoke(job, call, in, metrics);
      takeInterrupt();
      guard.checkAfterSuccess(in, result);
      if (call.effect()) {
        run.effects().add(in.step, in.keys());
      } else if (status.hasEnded()) {
        return false; // It may have been interrupted, and returned only part of its value.
      }
      Object kept = call.effect() ? null : keep(job, call, in, result);
      results.write(job, in, kept, call.parts(), metrics.latestNanos());
    } catch (Throwable thrown) {
      Throwable cause = explainIfOutOfMemory(in, thrown);
      boolean repeats =
          cause instanceof OutOfMemoryError && (!began || isRepeatable(call, in, watched));
      cause = guard.checkAfterFailure(in, cause);
      return (repeats && !in.alone && !status.hasEnded())
          ? repeatAlone(job, call, in, cause)
          : failed(job, call, in, culprit, cause);
    } finally {
      batch.attempt = null;
      memory.end(in, false);
      if (in.mayMakeFiles()) {
        in.end();
      }
      takeInterrupt();
    }
    if (listening) {
      Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
      host.events().accept(new RunEvent.AttemptSucceeded(in, elapsed));
    }
    return true;
  }

  /** Ends a failed attempt's claim on the heap, and returns what it is to fail with. */
  private Throwable explainIfOutOfMemory(Attempt in, Throwable thrown) {
    Headroom.await();
    OutOfMemoryError error = OutOfMemory.behind(thrown);
    Reservation claim = memory.reservation();
    memory.end(in, error != null);
    return error == null
        ? thrown
        : OutOfMemory.explain(error, in, claim == null ? 0 : claim.allocatedBytes());
  }

  private boolean isRepeatable(
      Operation.Call call, Attempt in, List<ArgumentGuard.Watched> watched) {
    return (!call.effect() || call.policy().retries() > 0)
        && guard.leftArgumentsIntact(in, watched);
  }

  /** Makes an attempt that ran out of memory again, which uses up no retry. */
  private boolean repeatAlone(JobCursor job, Operation.Call call, Attempt in, Throwable cause) {
    if (listening) {
      host.events().accept(new RunEvent.AttemptFailed(in, cause, true));
    }
    return attempt(job, call, in.repeatAlone());
  }

  /** Finds out, before a call spends its time, that its result has somewhere to go. */
  private void prepare(JobCursor job, Operation.Call call) {
    if (job.cacheAction() instanceof CacheAction.Keep action) {
      var unused = run.workerCache(action.place());
    }
    if (call.policy().writesFiles()) {
      run.freeDisk(0);
    }
  }

  private void takeInterrupt() {
    if (Thread.interrupted()) {
      host.interrupted();
    }
  }

  private @Nullable Object invoke(
      JobCursor job, Operation.Call call, Attempt in, TaskMetrics metrics) throws Throwable {
    Policy policy = call.policy();
    Duration timeout = policy.timeout();
    Timeouts timeouts = timeout == null ? null : host.timeouts();
    Stopwatch watch = metrics.nextStopwatch(memory.reservation());
    try {
      Object result;
      batch.enterCall();
      try {
        result =
            timeout == null || timeouts == null
                ? watch.time(call.body(), in)
                : timeouts.within(
                    timeout,
                    () -> watch.time(call.body(), in),
                    ended -> host.abandoned(in.step, ended));
      } finally {
        batch.leaveCall();
      }
      if (policy.writesFiles()) {
        in.measureFiles();
      }
      metrics.succeeded(watch, in, result);
      if (!metrics.isTiny()) {
        state.addSpan(watch, in, job.predictedSeconds(), false);
      }
      return result;
    } catch (Throwable cause) {
      Headroom.await();
      metrics.failed(watch);
      state.addSpan(watch, in, job.predictedSeconds(), true);
      throw cause;
    }
  }

  private boolean failed(
      JobCursor job, Operation.Call call, Attempt in, Step culprit, Throwable cause) {
    if (cause instanceof InterruptedException) {
      host.interrupted();
    }
    // None of these says anything about this key alone, so none is retried or becomes an outcome.
    boolean fatal =
        cause instanceof OutOfMemoryError
            || cause instanceof SpillException
            || cause instanceof ArgumentChangedException
            || (context.program.caches() && cause instanceof CacheFailedException);
    if (!fatal && !call.effect() && !status.hasEnded() && freedDiskAfter(cause, in)) {
      return false;
    }
    boolean retry = !fatal && in.attempt() <= call.policy().retries() && !status.hasEnded();
    if (listening) {
      host.events().accept(new RunEvent.AttemptFailed(in, cause, retry));
    }
    if (retry) {
      job.retryIn(run.backOffNanos(in.attempt()));
      return false;
    }
    List<Object> keys = in.keys().subList(0, culprit.order().size());
    Outcome.Failure<?> failure =
        cause instanceof ArgumentChangedException changed
            ? changed.asFailure()
            : new Outcome.Failure<>(culprit.name(), keys, cause);
    if (fatal) {
      status.end(new PassStatus.TaskFailed(failure));
    }
    job.completeAll(
        culprit.space().isRoot() && !culprit.equals(in.step)
            ? status.failAllKeys(in.step, failure)
            : status.fail(in.step, failure));
    return true;
  }

  /**
   * Returns whether an attempt ran out of disk, and the cache has made room for it to be made
   * again.
   */
  private boolean freedDiskAfter(Throwable cause, Attempt in) {
    if (!in.step.policy().writesFiles()
        || !(cause instanceof IOException || cause.getCause() instanceof IOException)) {
      return false;
    }
    in.measureFiles();
    return run.freeDisk(2 * (long) in.bytesWritten());
  }
}
