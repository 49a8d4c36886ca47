package dev.goose.internal.execute;

import dev.goose.annotations.Outcome;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.store.Handle;

/** Makes the calls that only hand on one of the values that they read, without loading it. */
final class HandOn {
  private HandOn() {}

  /** Returns whether a call is a carry, the end of a round, or a branch with a side skipped. */
  static boolean applies(Step step, Object[] handles) {
    return step.shape() == Step.Shape.BRANCH
        ? Handle.isSkipped(handles[0]) || Handle.isSkipped(handles[1])
        : step.shape() == Step.Shape.CARRY || step.operation() instanceof Operation.EndOfRound;
  }

  static void run(JobCursor job, Object[] handles, PassStatus status) {
    Step step = job.step();
    if (step.operation() instanceof Operation.EndOfRound) {
      endRound(job, handles, status);
    } else {
      Object handle =
          handles[step.shape() == Step.Shape.BRANCH && Handle.isSkipped(handles[0]) ? 1 : 0];
      Handle.retain(handle);
      job.complete(handle);
    }
  }

  private static void endRound(JobCursor job, Object[] handles, PassStatus status) {
    Step step = job.step();
    if (Boolean.FALSE.equals(handles[0])) {
      complete(job, handles[1], false);
      return;
    }
    Handle.Absent found = null;
    for (Object handle : handles) {
      if (handle instanceof Handle.Absent absent) {
        found = found == null ? absent : found.orElse(absent);
      }
    }
    if (found != null) {
      job.completeAll(status.passOn(step, found));
      return;
    }
    String until = step.reads().get(3).name();
    try {
      complete(job, handles[2], !BuiltIns.truthOf(Handle.peek(handles[3]), until));
    } catch (IllegalArgumentException e) {
      job.completeAll(
          status.fail(step, new Outcome.Failure<>(until, job.keys(step, job.cell()), e)));
    }
  }

  private static void complete(JobCursor job, Object state, boolean goesOn) {
    Handle.retain(state);
    job.complete(new Object[] {state, goesOn});
  }
}
