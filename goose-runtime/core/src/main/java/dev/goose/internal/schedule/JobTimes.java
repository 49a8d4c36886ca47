package dev.goose.internal.schedule;

import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.stage.IntRows;
import dev.goose.internal.stage.Schedule;

/** How long this pass's jobs have taken, by their first task and for each int of code. */
final class JobTimes {
  private final float[] nanosByTask;

  /** The same for the latest jobs, whatever their tasks. */
  private float recentNanos = Float.POSITIVE_INFINITY;

  JobTimes(Program program) {
    nanosByTask = new float[program.tasks().size() + 1];
  }

  void note(ScheduledJob job, long nanos) {
    int task = firstTask(job);
    float latest = (float) Math.max(1, nanos) / length(job);
    nanosByTask[task] = nanosByTask[task] == 0 ? latest : (nanosByTask[task] + latest) / 2;
    recentNanos = Math.min((recentNanos + latest) / 2, 2 * latest);
  }

  /** Returns the nanoseconds that a job should take; infinite until one like it has been timed. */
  double expected(ScheduledJob job) {
    float nanos = nanosByTask[firstTask(job)];
    return nanos == 0 ? Double.POSITIVE_INFINITY : nanos * length(job);
  }

  /**
   * As {@link #expected}, but for a job that is like no other it gives what the plan allows or,
   * failing that, what the latest jobs took.
   */
  double guess(ScheduledJob job) {
    double nanos = expected(job);
    if (Double.isFinite(nanos)) {
      return nanos;
    }
    double planned = job.stage.schedule.predictedSeconds(job.index) * 1e9;
    return Double.isNaN(planned) ? (double) recentNanos * length(job) : planned;
  }

  private static int firstTask(ScheduledJob job) {
    Schedule schedule = job.stage.schedule;
    Operation first = schedule.stepAt(schedule.code.start(job.index)).operation();
    return first instanceof Operation.Call call ? call.task().index() + 1 : 0;
  }

  private static int length(ScheduledJob job) {
    IntRows code = job.stage.schedule.code;
    return code.end(job.index) - code.start(job.index);
  }
}
