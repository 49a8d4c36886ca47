package dev.goose.internal.execute;

import dev.goose.cost.Call;
import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.internal.memory.Reservation;
import dev.goose.internal.memory.TaskMemory;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.storage.Sizes;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What one task's attempts cost in one runner. Counts are exact. So that measuring stays a small
 * part of the work, a task that is always tiny is timed now and then, and only a sample of calls,
 * which grows with the time that they take, is measured in detail.
 */
final class TaskMetrics {
  private static final long TINY_NANOS = 2_000;
  private static final int TINY_STREAK = 16;
  private static final int TIME_ONE_IN = 32;
  private static final long WORTH_DETAIL_NANOS = 100_000;
  private static final long WORTH_MEMORY_NANOS = 500_000;
  private static final int FIRST_SAMPLES = 32;
  private static final long NANOS_FOR_EACH_FURTHER_SAMPLE = 10_000_000;
  private static final int MOST_SAMPLES = 500;
  private static final int MOST_ARGUMENTS_SIZED = 256;

  final TaskMemory memory;

  private final TaskId task;
  private final List<Execution> samples = new ArrayList<>(0);
  private final List<Execution> partSizes = new ArrayList<>(0);
  private final boolean knownBrief;
  private final boolean measured;

  /**
   * The time for which its calls were seen to wait while they held a core; null if they hold none.
   */
  private final @Nullable AtomicLong waitedNanos;

  private long successes;
  private long nanos;
  private long sampledNanos;
  private long unsampledGpuNanos;
  private long failures;
  private long failedNanos;
  private long deferredNanos;
  private int tinyStreak;
  private int untimedLeft;
  private long latestNanos;

  /**
   * Starts to measure a task whose calls have typically taken this long, or NaN.
   *
   * @param waits whether its calls hold no core
   * @param measured whether to measure more than the time of calls that need little memory
   */
  TaskMetrics(
      TaskId task, double typicalSeconds, TaskMemory memory, boolean waits, boolean measured) {
    this.measured = measured;
    waitedNanos = waits ? null : new AtomicLong();
    this.memory = memory;
    this.task = task;
    knownBrief = typicalSeconds * 1e9 < WORTH_DETAIL_NANOS;
  }

  /** Returns the task. */
  TaskId task() {
    return task;
  }

  /** Returns the number of attempts, failed ones included. */
  long calls() {
    return successes + failures;
  }

  /**
   * Returns the time of all attempts, less that of work which other tasks defined. History is told
   * the whole time, since that is how long a call holds its thread.
   */
  double seconds() {
    return (nanos + failedNanos - deferredNanos) / 1e9;
  }

  /** Returns how much of that time its calls were seen to wait while they held a core. */
  double waitedSeconds() {
    return waitedNanos == null ? 0 : waitedNanos.get() / 1e9;
  }

  /** Adds what history should keep: the samples, and a row each for the rest and the failures. */
  synchronized void addTo(List<Execution> executions) {
    executions.addAll(samples);
    executions.addAll(partSizes);
    long rest = successes - samples.size();
    if (rest > 0) {
      executions.add(
          summary(rest, nanos - sampledNanos)
              .gpuSeconds(unsampledGpuNanos > 0 ? unsampledGpuNanos / 1e9 / rest : Double.NaN)
              .build());
    }
    if (failures > 0) {
      executions.add(summary(failures, failedNanos).failed().build());
    }
  }

  boolean isTiny() {
    return tinyStreak == TINY_STREAK;
  }

  /** Returns whether the next call's memory is to be measured, however little is expected. */
  boolean wantsMemory() {
    return measured && untimedLeft == 0 && (latestNanos >= WORTH_MEMORY_NANOS || wantsSample());
  }

  /** Returns how long the latest call that was timed took. */
  long latestNanos() {
    return latestNanos;
  }

  /** Returns what is to measure a call, given its claim on the heap if it has one. */
  Stopwatch nextStopwatch(@Nullable Reservation claim) {
    if (claim != null) {
      return wantsSample()
          ? new Stopwatch.Detailed(claim, waitedNanos)
          : new Stopwatch.WithMemory(claim, waitedNanos);
    } else if (untimedLeft > 0) {
      untimedLeft--;
      return Stopwatch.NONE;
    }
    return new Stopwatch.Wall();
  }

  void succeeded(Stopwatch watch, Attempt in, @Nullable Object result) {
    successes++;
    if (watch instanceof Stopwatch.Wall wall) {
      latestNanos = wall.nanos();
      deferredNanos += wall.deferredNanos();
      tinyStreak = latestNanos < TINY_NANOS ? Math.min(tinyStreak + 1, TINY_STREAK) : 0;
      untimedLeft = isTiny() ? TIME_ONE_IN - 1 : 0;
    }
    nanos += latestNanos;
    if (watch instanceof Stopwatch.Detailed detailed) {
      sample(detailed, in, result);
    } else {
      unsampledGpuNanos += in.gpuNanos();
    }
  }

  void failed(Stopwatch watch) {
    failures++;
    failedNanos += watch instanceof Stopwatch.Wall wall ? wall.nanos() : latestNanos;
    deferredNanos += watch instanceof Stopwatch.Wall wall ? wall.deferredNanos() : 0;
  }

  private boolean wantsSample() {
    if (successes == 0) {
      return !knownBrief;
    }
    long allowed = Math.min(MOST_SAMPLES, FIRST_SAMPLES + nanos / NANOS_FOR_EACH_FURTHER_SAMPLE);
    return nanos >= successes * WORTH_DETAIL_NANOS && samples.size() < allowed;
  }

  private synchronized void sample(Stopwatch.Detailed watch, Attempt in, @Nullable Object result) {
    sampledNanos += latestNanos;
    double inputBytes = 0;
    int stride = 1 + in.size() / MOST_ARGUMENTS_SIZED;
    for (int i = 0; i < in.size(); i += stride) {
      inputBytes +=
          CallFeatures.isSized(in.step, i)
              ? Math.min(stride, in.size() - i) * Sizes.of(in.get(i))
              : 0;
    }
    double outputBytes = Sizes.of(result);
    double allocated = watch.memory.allocatedBytes();
    watch.memory.noteHeld((long) Math.min(outputBytes, allocated));
    boolean counted = !Double.isNaN(allocated);
    samples.add(
        Execution.builder(CallFeatures.of(task, in.step, in.keys(), inputBytes, in::get))
            .seconds(latestNanos / 1e9)
            .cpuSeconds(watch.cpuSeconds())
            .amount(Measure.PEAK_CORES, watch.peakCores())
            .allocatedBytes(allocated)
            .amount(
                Measure.PEAK_MEMORY_BYTES, counted ? (double) watch.memory.peakBytes() : Double.NaN)
            .amount(Measure.MEAN_MEMORY_BYTES, counted ? watch.memory.meanBytes() : Double.NaN)
            .outputBytes(outputBytes)
            .gpuSeconds(in.gpuNanos() > 0 ? in.gpuNanos() / 1e9 : Double.NaN)
            .build());
  }

  /** Notes the size of each part of the latest result, if the call is among the first. */
  synchronized void split(Object[] handles) {
    for (int part = 1; successes <= FIRST_SAMPLES && part < handles.length; part++) {
      partSizes.add(
          Execution.builder(Call.of(task.partName(part - 1)))
              .outputBytes(Handle.bytesOf(handles[part]))
              .build());
    }
  }

  private Execution.Builder summary(long count, long totalNanos) {
    return Execution.builder(Call.of(task.qualifiedName()))
        .count(count)
        .seconds(totalNanos / 1e9 / count);
  }
}
