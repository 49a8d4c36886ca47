package dev.goose.internal.history.store;

import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.history.Statistic;
import dev.goose.history.TaskStatistics;
import dev.goose.internal.history.RunningMeans;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;

/** The running sums behind a task's statistics, to which executions can be added in any order. */
final class Totals {
  private static final byte VERSION = 1;

  /** Times are counted in buckets that each span 2%, so a bucket's middle is within 1% of them. */
  private static final double BUCKET = Math.log(1.02);

  private static final int ZERO_BUCKET = Integer.MIN_VALUE;

  private final RunningMeans successes = new RunningMeans();
  private final TreeMap<Integer, Long> times = new TreeMap<>();
  private long failures;
  private double peakCores = Double.NaN;
  private double peakMemory = Double.NaN;

  // Over the calls that reported both.
  private double cpuSeconds;
  private double elapsedSeconds;

  void add(Execution execution) {
    if (execution.failed()) {
      failures += execution.count();
      return;
    }
    successes.add(execution);
    peakCores = higher(peakCores, execution.peakCores());
    peakMemory = higher(peakMemory, execution.peakMemoryBytes());
    double seconds = execution.seconds();
    if (!Double.isNaN(seconds + execution.cpuSeconds())) {
      cpuSeconds += execution.cpuSeconds() * execution.count();
      elapsedSeconds += seconds * execution.count();
    }
    // A summary hides its calls' spread, so percentiles come from the single calls sampled with it.
    if (execution.count() == 1 && !Double.isNaN(seconds)) {
      int bucket = seconds == 0 ? ZERO_BUCKET : (int) Math.round(Math.log(seconds) / BUCKET);
      times.put(bucket, times.getOrDefault(bucket, 0L) + 1);
    }
  }

  private static double higher(double known, double amount) {
    return Double.isNaN(known) || amount > known ? amount : known;
  }

  TaskStatistics statistics(String task) {
    Map<Statistic, Double> figures = new EnumMap<>(Statistic.class);
    for (Statistic statistic : Statistic.values()) {
      double figure = figure(statistic);
      if (Double.isFinite(figure)) {
        figures.put(statistic, figure);
      }
    }
    return new TaskStatistics(task, successes.count(), failures, figures);
  }

  private double figure(Statistic statistic) {
    return switch (statistic) {
      case MEAN_SECONDS -> successes.mean(Measure.SECONDS);
      case P50_SECONDS -> percentile(50);
      case P90_SECONDS -> percentile(90);
      case P95_SECONDS -> percentile(95);
      case P99_SECONDS -> percentile(99);
      case MEAN_CPU_SECONDS -> successes.mean(Measure.CPU_SECONDS);
      case MEAN_CORES -> cpuSeconds / elapsedSeconds;
      case PEAK_CORES -> peakCores;
      case MEAN_MEMORY_BYTES -> successes.mean(Measure.MEAN_MEMORY_BYTES);
      case MEAN_PEAK_MEMORY_BYTES -> successes.mean(Measure.PEAK_MEMORY_BYTES);
      case PEAK_MEMORY_BYTES -> peakMemory;
      case MEAN_ALLOCATED_BYTES -> successes.mean(Measure.ALLOCATED_BYTES);
      case MEAN_INPUT_BYTES -> successes.meanInputBytes();
      case MEAN_OUTPUT_BYTES -> successes.mean(Measure.OUTPUT_BYTES);
      case MEAN_GPU_SECONDS -> successes.mean(Measure.GPU_SECONDS);
    };
  }

  private double percentile(int percent) {
    long total = 0;
    for (long count : times.values()) {
      total += count;
    }
    long below = 0;
    for (Map.Entry<Integer, Long> bucket : times.entrySet()) {
      below += bucket.getValue();
      if (100 * below >= percent * total) {
        return Math.exp(bucket.getKey() * BUCKET);
      }
    }
    return Double.NaN;
  }

  byte[] encode() {
    int fixed = 1 + RunningMeans.BYTES + Long.BYTES + 4 * Double.BYTES;
    ByteBuffer out = ByteBuffer.allocate(fixed + times.size() * (Integer.BYTES + Long.BYTES));
    successes.write(out.put(VERSION));
    out.putLong(failures).putDouble(peakCores).putDouble(peakMemory);
    out.putDouble(cpuSeconds).putDouble(elapsedSeconds);
    for (Map.Entry<Integer, Long> bucket : times.entrySet()) {
      out.putInt(bucket.getKey()).putLong(bucket.getValue());
    }
    return out.array();
  }

  static Totals decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (in.get() != VERSION) {
      throw new IllegalArgumentException("totals are in an unknown format");
    }
    Totals totals = new Totals();
    totals.successes.read(in);
    totals.failures = in.getLong();
    totals.peakCores = in.getDouble();
    totals.peakMemory = in.getDouble();
    totals.cpuSeconds = in.getDouble();
    totals.elapsedSeconds = in.getDouble();
    while (in.hasRemaining()) {
      totals.times.put(in.getInt(), in.getLong());
    }
    return totals;
  }
}
