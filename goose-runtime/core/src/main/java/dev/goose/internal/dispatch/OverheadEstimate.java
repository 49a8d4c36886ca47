package dev.goose.internal.dispatch;

/**
 * What it costs to hand a job to a worker and take it back, as measured. The dispatcher guards it.
 */
public final class OverheadEstimate {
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
