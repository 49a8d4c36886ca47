package dev.goose.history;

import dev.goose.cost.Call;
import dev.goose.internal.history.Measures;
import java.util.Arrays;

/**
 * What one call cost, or what several cost on average. Each amount is described by its {@link
 * Measure}, and is NaN where it is unknown.
 *
 * @param count how many calls this stands for
 */
public record Execution(
    Call call,
    long count,
    boolean failed,
    double seconds,
    double cpuSeconds,
    double peakCores,
    double allocatedBytes,
    double peakMemoryBytes,
    double meanMemoryBytes,
    double outputBytes,
    double gpuSeconds) {
  /** The most calls that one execution can stand for. */
  public static final long MOST_CALLS = 1_000_000_000_000L;

  /** Takes an amount that is negative or infinite, as a clock or a counter may give, as unknown. */
  public Execution {
    if (count < 1 || count > MOST_CALLS) {
      throw new IllegalArgumentException(
          "an execution stands for 1 to " + MOST_CALLS + " calls, not " + count);
    }
    seconds = Measures.orUnknown(seconds);
    cpuSeconds = Measures.orUnknown(cpuSeconds);
    peakCores = Measures.orUnknown(peakCores);
    allocatedBytes = Measures.orUnknown(allocatedBytes);
    peakMemoryBytes = Measures.orUnknown(peakMemoryBytes);
    meanMemoryBytes = Measures.orUnknown(meanMemoryBytes);
    outputBytes = Measures.orUnknown(outputBytes);
    gpuSeconds = Measures.orUnknown(gpuSeconds);
  }

  /** Starts one successful call of which nothing was measured. */
  public static Builder builder(Call call) {
    return new Builder(call);
  }

  /** Returns the amount of a measure, or NaN. */
  public double amount(Measure measure) {
    return switch (measure) {
      case SECONDS -> seconds;
      case CPU_SECONDS -> cpuSeconds;
      case PEAK_CORES -> peakCores;
      case ALLOCATED_BYTES -> allocatedBytes;
      case PEAK_MEMORY_BYTES -> peakMemoryBytes;
      case MEAN_MEMORY_BYTES -> meanMemoryBytes;
      case OUTPUT_BYTES -> outputBytes;
      case GPU_SECONDS -> gpuSeconds;
    };
  }

  /** Collects what is known about an execution. An amount that is NaN stays unknown. */
  public static final class Builder {
    private final Call call;
    private final double[] amounts = new double[Measures.ALL.size()];
    private long count = 1;
    private boolean failed;

    private Builder(Call call) {
      this.call = call;
      Arrays.fill(amounts, Double.NaN);
    }

    /** Makes this stand for several calls. */
    public Builder count(long count) {
      this.count = count;
      return this;
    }

    /** Sets the time that passed. */
    public Builder seconds(double seconds) {
      return amount(Measure.SECONDS, seconds);
    }

    /** Sets the time on cores. */
    public Builder cpuSeconds(double seconds) {
      return amount(Measure.CPU_SECONDS, seconds);
    }

    /** Sets the bytes allocated. */
    public Builder allocatedBytes(double bytes) {
      return amount(Measure.ALLOCATED_BYTES, bytes);
    }

    /** Sets the result's size. */
    public Builder outputBytes(double bytes) {
      return amount(Measure.OUTPUT_BYTES, bytes);
    }

    /** Sets the time on GPUs. */
    public Builder gpuSeconds(double seconds) {
      return amount(Measure.GPU_SECONDS, seconds);
    }

    /** Sets any measure. */
    public Builder amount(Measure measure, double amount) {
      amounts[Measures.index(measure)] = amount;
      return this;
    }

    /** Marks the calls as failed: they are counted, and kept out of estimates. */
    public Builder failed() {
      return failed(true);
    }

    /** Sets whether the calls failed. */
    public Builder failed(boolean failed) {
      this.failed = failed;
      return this;
    }

    /** Returns the execution. */
    public Execution build() {
      return new Execution(
          call,
          count,
          failed,
          amount(Measure.SECONDS),
          amount(Measure.CPU_SECONDS),
          amount(Measure.PEAK_CORES),
          amount(Measure.ALLOCATED_BYTES),
          amount(Measure.PEAK_MEMORY_BYTES),
          amount(Measure.MEAN_MEMORY_BYTES),
          amount(Measure.OUTPUT_BYTES),
          amount(Measure.GPU_SECONDS));
    }

    private double amount(Measure measure) {
      return amounts[Measures.index(measure)];
    }
  }
}
