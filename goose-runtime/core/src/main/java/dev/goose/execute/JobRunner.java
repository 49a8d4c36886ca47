package dev.goose.execute;

import dev.goose.annotations.Outcome;
import dev.goose.flow.Body;
import dev.goose.flow.Policy;
import dev.goose.program.Keys;
import dev.goose.program.Operation;
import dev.goose.program.Step;
import dev.goose.report.RunListener;
import dev.goose.schedule.Handle;
import dev.goose.schedule.Job;
import dev.goose.schedule.Scheduler;
import dev.goose.schedule.Verdict;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs on one thread: it makes their calls in order, times them, and frees values as it goes.
 * It never waits. For a back-off or a missing permit it leaves the job where it is, to be handed
 * back.
 */
final class JobRunner {
  private final Pass pass;
  private final RunContext run;
  private final Verdict verdict;
  private final Meter meter;
  private final Host host;

  JobRunner(Pass pass, Meter meter, Host host) {
    this.pass = pass;
    this.run = pass.run;
    this.verdict = pass.verdict;
    this.meter = meter;
    this.host = host;
  }

  /** Runs each job as far as it will go, and stops early if they prove far slower than expected. */
  void run(List<Job> batch, long expectedNanos) {
    long start = System.nanoTime();
    long jobStart = start;
    for (Job job : batch) {
      while (!job.isDone() && !verdict.isReached() && advance(job)) {}
      long now = System.nanoTime();
      job.took(now - jobStart);
      jobStart = now;
      if (now - start > 4 * expectedNanos) {
        return;
      }
    }
  }

  /** Takes a job's next step, and returns whether it can go on. */
  private boolean advance(Job job) {
    Step step = job.step();
    Object[] handles = job.arguments();
    if (!(step.operation() instanceof Operation.Call call)) {
      glue(job, new Invocation(job, step, handles, handles.length, run.scratch));
      return true;
    }
    Invocation in = new Invocation(job, step, handles, call.arguments(), run.scratch);
    Handle.Failed upstream = in.unwrap();
    if (upstream != null) {
      writeEverywhere(job, verdict.skip(step, upstream));
    } else if (call.effect() && run.hasFinished(in)) {
      job.complete(Handle.of(null));
    } else if (!(Scheduler.needsPermit(step)
        ? attemptIfPermitted(job, call, in)
        : attempt(job, call, in))) {
      return false;
    }
    meter.countDone();
    return true;
  }

  private boolean attemptIfPermitted(Job job, Operation.Call call, Invocation in) {
    if (!host.acquire(job)) {
      return false;
    }
    try {
      return attempt(job, call, in);
    } finally {
      host.release(job, in.bytesWritten());
    }
  }

  /** Makes one attempt, and returns whether the call is settled rather than to be retried. */
  private boolean attempt(Job job, Operation.Call call, Invocation in) {
    RunListener listener = run.listener;
    if (listener != null) {
      listener.taskStarted(in);
    }
    long start = listener == null ? 0 : System.nanoTime();
    Step culprit = in.step;
    try {
      for (int i = 0; call.takesResources() && i < in.size(); i++) {
        if (in.<Object>get(i) instanceof Resources.Recipe recipe) {
          culprit = recipe.step();
          in.set(i, run.resources.get(recipe));
          culprit = in.step;
        }
      }
      Object result = invoke(job, call, in);
      if (call.effect()) {
        run.finished(in);
      }
      if (verdict.isReached()) {
        return false; // It may have been interrupted, and returned only part of its value.
      }
      write(job, in, call.effect() ? null : result, call.parts());
    } catch (Throwable cause) {
      return failed(job, call, in, culprit, cause);
    } finally {
      if (call.policy().writesFiles()) {
        in.end();
      }
      if (Thread.interrupted()) {
        host.interrupted();
      }
    }
    if (listener != null) {
      listener.taskSucceeded(in, Duration.ofNanos(System.nanoTime() - start));
    }
    return true;
  }

  private @Nullable Object invoke(Job job, Operation.Call call, Invocation in) throws Throwable {
    Policy policy = call.policy();
    Duration timeout = policy.timeout();
    Tally tally = meter.tally(call.task());
    Stopwatch watch = tally.nextStopwatch();
    try {
      Object result =
          timeout == null
              ? watch.time(call.body(), in)
              : host.within(timeout, () -> watch.time(call.body(), in));
      if (policy.writesFiles()) {
        in.measureFiles();
      }
      tally.succeeded(watch, in, result);
      if (!tally.isTiny()) {
        meter.span(watch, in, job.predictedSeconds(), false);
      }
      return result;
    } catch (Throwable cause) {
      tally.failed(watch);
      meter.span(watch, in, job.predictedSeconds(), true);
      throw cause;
    }
  }

  private boolean failed(
      Job job, Operation.Call call, Invocation in, Step culprit, Throwable cause) {
    if (cause instanceof InterruptedException) {
      host.interrupted();
    }
    // A full heap strikes whichever task comes next, so it says nothing about this one's key.
    boolean fatal = cause instanceof OutOfMemoryError;
    boolean retry = !fatal && in.attempt() <= call.policy().retries() && !verdict.isReached();
    if (run.listener != null) {
      run.listener.taskFailed(in, cause, retry);
    }
    if (retry) {
      job.retryIn(run.backOffNanos(in.attempt()));
      return false;
    }
    List<Object> keys = in.keys().subList(0, culprit.order().size());
    Outcome.Failure<?> failure = new Outcome.Failure<>(culprit.name(), keys, cause);
    if (fatal || culprit.space().isRoot()) {
      verdict.end(new Verdict.TaskFailed(failure));
    }
    writeEverywhere(job, verdict.fail(in.step, failure));
    return true;
  }

  /** Runs a step of GOOSE's own, which is neither timed nor retried. */
  private void glue(Job job, Invocation in) {
    Handle.Failed upstream = in.unwrap();
    Operation operation = in.step.operation();
    try {
      if (upstream != null) {
        writeEverywhere(job, verdict.skip(in.step, upstream));
      } else if (operation instanceof Operation.Glue glue) {
        write(job, in, glue.body().run(in), glue.parts());
      } else if (operation instanceof Operation.TakeKeys keys) {
        job.complete(Keys.of(keys.collection(), in.get(0)));
      } else if (operation instanceof Operation.Describe resource) {
        job.complete(in.handleOfAllSeen(new Resources.Recipe(resource.body(), in.step, in)));
      }
    } catch (Throwable cause) {
      Outcome.Failure<?> failure = in.failure(cause);
      if (operation instanceof Operation.TakeKeys keys) {
        failure = new Outcome.Failure<>(keys.collection(), in.keys(), cause);
        verdict.end(new Verdict.TaskFailed(failure));
      }
      writeEverywhere(job, verdict.fail(in.step, failure));
    }
  }

  private void write(Job job, Invocation in, @Nullable Object result, List<Body> parts)
      throws Throwable {
    if (parts.isEmpty()) {
      job.complete(in.handle(result, 0, pass));
    } else {
      Object[] handles = in.handles(result, parts, pass);
      if (in.step.operation() instanceof Operation.Call call) {
        meter.tally(call.task()).split(handles);
      }
      job.complete(handles);
    }
  }

  private static void writeEverywhere(Job job, Handle.Failed failed) {
    Object[] handles = new Object[job.step().writes().size()];
    Arrays.fill(handles, failed);
    job.complete(handles);
  }
}
