package dev.goose.internal.execute;

/**
 * What it costs to hand a job to a worker and take it back, as measured. Its executor guards it.
 */
public final class OverheadEstimate {
  /**
   * A reading on one machine leaves out waking a thread and filling its caches, so it is taken as
   * at least this.
   */
  static final double LEAST_LOCAL_SECONDS = 1e-5;

  private static final double LARGEST_STEP = 1.05;

  private final double least;
  private volatile double seconds;

  /** Starts from a guess, and never goes below a floor. */
  public OverheadEstimate(double guessSeconds, double leastSeconds) {
    seconds = guessSeconds;
    least = leastSeconds;
  }

  /** Moves towards a reading by a small step, so tracking the median, which a pause cannot skew. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One writer at a time.
  public void observe(long nanos) {
    seconds =
        Math.max(least, nanos / 1e9 > seconds ? seconds * LARGEST_STEP : seconds / LARGEST_STEP);
  }

  /** Returns the overhead. Safe on any thread. */
  public double seconds() {
    return seconds;
  }
}
