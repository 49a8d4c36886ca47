package dev.goose.history;

import java.util.Locale;

/** A figure about all the successful calls of a task. Percentiles are right to within 1%. */
public enum Statistic {
  MEAN_SECONDS,
  P50_SECONDS,
  P90_SECONDS,
  P95_SECONDS,
  P99_SECONDS,
  MEAN_CPU_SECONDS,
  /** Seconds of CPU for each elapsed second. */
  MEAN_CORES,
  /** The highest peak of any call. */
  PEAK_CORES,
  MEAN_MEMORY_BYTES,
  /** The mean of the calls' peaks. */
  MEAN_PEAK_MEMORY_BYTES,
  /** The highest peak of any call. */
  PEAK_MEMORY_BYTES,
  MEAN_ALLOCATED_BYTES,
  MEAN_INPUT_BYTES,
  MEAN_OUTPUT_BYTES,
  MEAN_GPU_SECONDS;

  /** Returns the name that tables and files know this figure by. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
