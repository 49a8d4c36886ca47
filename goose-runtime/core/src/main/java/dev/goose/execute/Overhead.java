package dev.goose.execute;

/**
 * What it costs to hand a job to a thread and take it back, as measured. Its executor guards it.
 */
final class Overhead {
  static final double FIRST_GUESS_SECONDS = 1e-6;

  private static final double LARGEST_STEP = 1.02;

  private volatile double seconds = FIRST_GUESS_SECONDS;

  /** Moves towards a reading by a small step, so tracking the median, which a pause cannot skew. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One writer at a time.
  void observe(long nanos) {
    seconds = nanos / 1e9 > seconds ? seconds * LARGEST_STEP : seconds / LARGEST_STEP;
  }

  /** Returns the overhead. The guess is a floor, as a reading leaves out contention and caches. */
  double seconds() {
    return Math.max(FIRST_GUESS_SECONDS, seconds);
  }
}
