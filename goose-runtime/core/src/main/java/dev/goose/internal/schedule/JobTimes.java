package dev.goose.internal.schedule;

import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.stage.IntRows;
import dev.goose.internal.stage.Schedule;
import dev.goose.internal.stage.Stage;
import java.util.HashMap;
import java.util.Map;

/** How long this pass's jobs have taken, by their first task and for each int of code. */
final class JobTimes {

  private final float[] nanosByTask;
  private final Map<StageTemplate, Double> secondsByCall = new HashMap<>();

  /** Nanoseconds for each int of code, in the latest jobs whose tasks had not been timed. */
  private float recentNanos = Float.POSITIVE_INFINITY;

  /** What the latest such jobs took, as a multiple of what the plan allowed. */
  private double recentRatio = 1;

  /** From 0 to 1: how often lately the plan has told a job's time less well than the last did. */
  private double planMisses;

  JobTimes(Program program) {
    nanosByTask = new float[program.tasks().size() + 1];
  }

  /**
   * Notes what the calls of a window took. Those of a carry cannot be batched as they become ready.
   */
  void note(StageTemplate template, int calls, double nanos) {
    if (template.carriesOverKeys()) {
      secondsByCall.put(template, nanos / 1e9 / Math.max(1, calls));
    }
  }

  /** Returns what a call of a template's latest window took on average, if brief; or else NaN. */
  double briefSeconds(StageTemplate template) {
    double seconds = secondsByCall.getOrDefault(template, Double.NaN);
    return seconds < Stage.BRIEF_SECONDS ? seconds : Double.NaN;
  }

  void note(ScheduledJob job, long nanos) {
    int task = firstTask(job);
    float latest = (float) Math.max(1, nanos) / length(job);
    if (nanosByTask[task] > 0) {
      nanosByTask[task] = (nanosByTask[task] + latest) / 2;
      return;
    }
    nanosByTask[task] = latest;
    double ratio = nanos / plannedNanos(job);
    boolean missed = factor(ratio / recentRatio) > 2 * factor(latest / recentNanos);
    planMisses += ((missed ? 1 : 0) - planMisses) / 4;
    recentNanos = (float) blend(recentNanos, latest);
    recentRatio = Double.isFinite(ratio) ? blend(recentRatio, ratio) : recentRatio;
  }

  /**
   * Returns the nanoseconds that a job should take. One whose task is new is taken to be like the
   * latest such jobs, and infinite if there is nothing to go by.
   */
  double expected(ScheduledJob job) {
    float nanos = nanosByTask[firstTask(job)];
    if (nanos > 0) {
      return (double) nanos * length(job);
    }
    double planned = plannedNanos(job);
    return planned > 0 && planMisses < 0.25
        ? planned * recentRatio
        : (double) recentNanos * length(job);
  }

  /** Averages, but soon forgets a high figure, since a JVM's first calls are slow. */
  private static double blend(double before, double latest) {
    return Math.min((before + latest) / 2, 2 * latest);
  }

  /** Returns how many times too large or too small a ratio shows an estimate to be. */
  private static double factor(double ratio) {
    return Math.max(ratio, 1 / ratio);
  }

  private static double plannedNanos(ScheduledJob job) {
    return job.stage.schedule.predictedSeconds(job.index) * 1e9;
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
