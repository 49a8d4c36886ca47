package dev.goose.history;

import java.util.Locale;

/** The things that are measured about a call. */
public enum Measure {
  /** Elapsed seconds. */
  SECONDS,
  /** Seconds of CPU, over all cores. */
  CPU_SECONDS,
  /** The most cores that the call's process, or in a shared JVM its thread, kept busy at once. */
  PEAK_CORES,
  /** Bytes allocated on a heap that other calls share, garbage included. */
  ALLOCATED_BYTES,
  /** The most memory that the call's own process held, or its estimated share of a shared heap. */
  PEAK_MEMORY_BYTES,
  /** The same on average. */
  MEAN_MEMORY_BYTES,
  /** The size of the result. */
  OUTPUT_BYTES,
  /** Seconds of GPU, as the task reported them. */
  GPU_SECONDS;

  /** The largest amount that history holds, of any measure. */
  public static final double LARGEST = 1e30;

  private final String label = name().toLowerCase(Locale.ROOT);

  /** Returns the name that tables and files know this measure by. */
  public String label() {
    return label;
  }
}
