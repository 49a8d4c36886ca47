package dev.goose.ignite;

import java.time.Duration;

/** Times how long a condition has held without a break. Not thread-safe. */
final class Stopwatch {
  private boolean running;
  private long startNanos;

  /** Goes on, or starts, if the condition holds now; and otherwise goes back to zero. */
  void runIf(boolean holds) {
    if (holds && !running) {
      startNanos = System.nanoTime();
    }
    running = holds;
  }

  boolean isRunning() {
    return running;
  }

  Duration elapsed() {
    return Duration.ofNanos(running ? System.nanoTime() - startNanos : 0);
  }

  boolean hasPassed(Duration time) {
    return running && elapsed().compareTo(time) >= 0;
  }
}
