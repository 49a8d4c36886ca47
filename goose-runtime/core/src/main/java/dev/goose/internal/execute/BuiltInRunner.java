package dev.goose.internal.execute;

import dev.goose.annotations.Outcome;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.store.Handle;
import dev.goose.internal.store.SpillException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the steps of GOOSE's own, which are neither timed nor retried. */
final class BuiltInRunner {
  private final PassContext context;
  private final CallResults results;
  private final RunnerHost host;
  private final PassStatus status;

  BuiltInRunner(PassContext context, CallResults results, RunnerHost host) {
    this.context = context;
    this.results = results;
    this.host = host;
    status = host.status();
  }

  /** Makes a job's next call, given the handles that it reads. */
  void run(JobCursor job, Object[] handles) {
    Step step = job.step();
    Operation operation = step.operation();
    if (operation instanceof Operation.Previous) {
      Handle.retain(handles[0]);
      job.complete(handles[0]);
    } else if (operation instanceof Operation.EndOfRound) {
      endRound(job, handles);
    } else {
      int taken = operation == Operation.BuiltIn.DONE ? 0 : handles.length;
      compute(job, new Attempt(job, step, handles, taken, context.run.scratch()));
    }
  }

  private void compute(JobCursor job, Attempt in) {
    Handle.Absent upstream = in.unwrap();
    Operation operation = in.step.operation();
    try {
      if (upstream != null) {
        takeAbsence(job, in, upstream);
        return;
      }
      in.load();
      if (operation instanceof Operation.BuiltIn builtIn) {
        results.write(job, in, builtIn.body().run(in), builtIn.parts(), -1);
      } else if (operation instanceof Operation.Condition condition) {
        write(job, in, holds(condition, in.get(0)));
      } else if (operation instanceof Operation.Wrap wrap) {
        Object value = in.get(0);
        write(
            job,
            in,
            switch (wrap) {
              case OPTIONAL -> Optional.ofNullable(value);
              case OUTCOME -> new Outcome.Success<>(value);
              case OBSERVED -> value;
            });

      } else {
        Object made =
            operation instanceof Operation.TakeKeys keys
                ? keys.keysOf(in.get(0), context.program)
                : in.handleOfAllSeen(
                    new Resources.Recipe(in.step.index(), new ArrayList<>(in.values())));
        in.inputs.unpin(made);
        job.complete(made);
      }
    } catch (OutOfMemoryError | SpillException e) {
      throw e; // It says nothing about this key.
    } catch (Throwable cause) {
      String name = operation instanceof Operation.Condition test ? test.name() : in.task();
      job.completeAll(
          operation instanceof Operation.TakeKeys keys
              ? status.failAllKeys(
                  in.step, new Outcome.Failure<>(keys.collection(), in.keys(), cause))
              : status.fail(in.step, new Outcome.Failure<>(name, in.keys(), cause)));
    } finally {
      in.inputs.unpin();
    }
  }

  /** Makes a value of an absent input, if the step is one that does; or else passes that on. */
  private void takeAbsence(JobCursor job, Attempt in, Handle.Absent absent) throws Throwable {
    Operation operation = in.step.operation();
    if (absent instanceof Handle.Skipped && operation == Operation.Wrap.OPTIONAL) {
      write(job, in, Optional.empty());
    } else if (absent instanceof Handle.Skipped && operation == Operation.BuiltIn.DONE) {
      write(job, in, null);
    } else if (absent instanceof Handle.Failed failed
        && failed.isOfKeys()
        && in.step.absorbsFailureOf(0)) {
      write(job, in, operation == Operation.Wrap.OUTCOME ? host.asValue(failed.failure()) : true);
    } else {
      job.completeAll(status.passOn(in.step, absent));
    }
  }

  private void write(JobCursor job, Attempt in, @Nullable Object value) throws Throwable {
    results.write(job, in, value, List.of(), -1);
  }

  /** Hands on a state without loading it. The handles are as {@link Operation.EndOfRound} says. */
  private void endRound(JobCursor job, Object[] handles) {
    Step step = job.step();
    Handle.Absent absent = Handle.Absent.among(handles);
    if (Boolean.FALSE.equals(handles[0])) {
      endRound(job, handles[1], false);
    } else if (absent != null) {
      job.completeAll(status.passOn(step, absent));
    } else if (Handle.peek(handles[3]) instanceof Boolean settled) {
      endRound(job, handles[2], !settled);
    } else {
      String until = step.reads().get(3).name();
      var cause = notABoolean(until, Handle.peek(handles[3]));
      job.completeAll(
          status.fail(step, new Outcome.Failure<>(until, job.keys(step, job.cell()), cause)));
    }
  }

  private static void endRound(JobCursor job, Object state, boolean goesOn) {
    Handle.retain(state);
    job.complete(new Object[] {state, goesOn});
  }

  private static boolean holds(Operation.Condition condition, @Nullable Object value) {
    if (value instanceof Boolean truth) {
      return truth == condition.wanted();
    } else if (condition.orFailed()) {
      return true; // It fails the plain condition, and that failure is the outcome.
    }
    throw notABoolean(condition.name(), value);
  }

  private static IllegalArgumentException notABoolean(String name, @Nullable Object value) {
    return new IllegalArgumentException(
        "'%s' is %s, but a condition must be true or false"
            .formatted(name, value == null ? "null" : "a " + value.getClass().getName()));
  }
}
