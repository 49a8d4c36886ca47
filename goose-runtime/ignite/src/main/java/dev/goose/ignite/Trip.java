package dev.goose.ignite;

import dev.goose.annotations.Outcome;
import dev.goose.annotations.TaskContext;
import dev.goose.execute.Pass;
import dev.goose.program.Operation;
import dev.goose.program.Step;
import dev.goose.report.RunListener;
import dev.goose.schedule.Calls;
import dev.goose.schedule.Handle;
import dev.goose.schedule.Job;
import dev.goose.schedule.Scheduler;
import dev.goose.schedule.Verdict;
import java.time.Duration;
import java.util.List;

/** One batch, from when it takes a core until it gives it back. */
final class Trip {
  final Pass pass;
  final Member member;
  final List<Job> batch;

  private final Dispatcher dispatcher;

  private final Scheduler scheduler;
  private final Session session;

  private double writtenBytes = Double.NaN;

  Trip(Dispatcher dispatcher, Session session, Pass pass, Member member, List<Job> batch) {
    this.dispatcher = dispatcher;
    this.pass = pass;
    this.scheduler = pass.scheduler();
    this.session = session;
    this.member = member;
    this.batch = batch;
  }

  void make() {
    try {
      travel();
    } catch (InterruptedException | RuntimeException | Error e) {
      scheduler.verdict().end(new Verdict.Crashed(e));
    }
    try {
      dispatcher.handBack(this, writtenBytes);
      session.flush();
    } catch (RuntimeException | Error e) {
      scheduler.verdict().end(new Verdict.Crashed(e));
    }
    dispatcher.dispatch();
  }

  private void travel() throws InterruptedException {
    Calls first = batch.get(0).calls();
    Step step = first.step();
    List<Object> keys = first.keys(step, first.cell());
    if (isEffect(step) && pass.run().hasFinished(step, keys)) {
      first.complete(Handle.of(null));
      return;
    }
    Errand errand = new Errand(session, pass, member);
    for (Job job : standsAlone(step) ? batch.subList(0, 1) : batch) {
      if (job.calls() == first || !standsAlone(job.calls().step())) {
        errand.add(job.calls(), job.calls().slice(this::standsAlone));
      }
    }
    List<Remote> lost = errand.lostInputs();
    if (!lost.isEmpty()) {
      dispatcher.releasePermit(pass, batch.get(0)); // Recovery may need it.
      new Recovery(session, pass, dispatcher).recover(lost);
      return;
    }
    Messages.Done done = errand.run(scheduler.batchNanos());
    if (done != null) {
      account(errand, done);
      if (isEffect(step) && succeeded(done.results().get(0))) {
        pass.run().finished(step, keys);
      }
    } else if (isEffect(step) && errand.mayHaveRun()) {
      repeatIfAllowed(first, keys);
    }
  }

  /** A call that needs a permit goes alone, so that it holds it no longer than it must. */
  private boolean standsAlone(Step step) {
    return isEffect(step) || scheduler.needsPermit(step, member.capacity);
  }

  private void account(Errand errand, Messages.Done done) {
    dispatcher.measure(errand, done);
    writtenBytes = done.writtenBytes();
    pass.countDone(done.results().stream().mapToInt(result -> result.stop().settled()).sum());
    done.tolerated().forEach(scheduler.verdict()::tolerate);
    RunListener listener = pass.setting().listener();
    if (listener != null) {
      done.events().forEach(event -> relay(event, listener));
    }
    if (done.fatal() != null) {
      scheduler.verdict().end(new Verdict.TaskFailed(done.fatal()));
    }
  }

  private void repeatIfAllowed(Calls effect, List<Object> keys) {
    if (effect.attempt() <= effect.step().policy().retries()) {
      effect.retryIn(0);
    } else {
      var cause =
          new IllegalStateException(
              "The worker was lost while it ran. It may have had its effect, so it is repeated only if it allows retries.");
      var failure = new Outcome.Failure<>(effect.step().name(), keys, cause, member.spec.name());
      scheduler.verdict().end(new Verdict.TaskFailed(failure));
    }
  }

  private static boolean succeeded(Messages.Result effect) {
    return effect.stop().calls() == 1
        && effect.written().values().stream().noneMatch(Messages.Failed.class::isInstance);
  }

  private static boolean isEffect(Step step) {
    return step.operation() instanceof Operation.Call call && call.effect();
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

  /** An attempt that has already ended on a worker. */
  private record Past(String task, List<Object> keys, int attempt) implements TaskContext {
    @Override
    public void reportGpuTime(Duration time) {
      throw new IllegalStateException("Only the task itself can report its GPU time");
    }
  }
}
