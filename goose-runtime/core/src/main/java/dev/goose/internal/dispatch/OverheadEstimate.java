package dev.goose.internal.dispatch;

/**
 * What it costs to hand a job to a worker and take it back, as measured. The dispatcher guards it.
 */
public final class OverheadEstimate {
  private static final double LEAST_STEP = 1.05;
  private static final double LARGEST_FALL = 1.5;

  private final double least;
  private volatile double seconds;
  private double fall = LEAST_STEP;

  /** Starts from a guess, and never goes below a floor. */
  public OverheadEstimate(double guessSeconds, double leastSeconds) {
    seconds = guessSeconds;
    least = leastSeconds;
  }

  /**
   * Moves towards a reading by a small step, so tracking the median, which a pause cannot skew. It
   * falls faster while every reading is below it, as they are once a JVM has warmed up.
   */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One writer at a time.
  public void observe(long nanos) {
    boolean rises = nanos / 1e9 > seconds;
    seconds = rises ? seconds * LEAST_STEP : Math.max(Math.max(least, nanos / 1e9), seconds / fall);
    fall = rises ? LEAST_STEP : Math.min(LARGEST_FALL, fall * LEAST_STEP);
  }

  /** Returns the overhead. Safe on any thread. */
  public double seconds() {
    return seconds;
  }
}
