package dev.goose.ignite;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Times how long a condition has held without a break. Not thread-safe. */
final class Stopwatch {
  private final LongSupplier nanoClock;
  private boolean running;
  private long startNanos;

  Stopwatch(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /** Goes on, or starts, if the condition holds now; and otherwise goes back to zero. */
  void runIf(boolean holds) {
    if (holds && !running) {
      startNanos = nanoClock.getAsLong();
    }
    running = holds;
  }

  boolean isRunning() {
    return running;
  }

  Duration elapsed() {
    return Duration.ofNanos(running ? nanoClock.getAsLong() - startNanos : 0);
  }

  boolean hasPassed(Duration time) {
    return running && elapsed().compareTo(time) >= 0;
  }
}
