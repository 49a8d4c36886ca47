package dev.goose.ignite;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for something that tells nobody when it changes. */
final class Polling {
  private static final long BETWEEN_LOOKS_NANOS = 20_000_000;

  private Polling() {}

  /** Returns whether a condition has come to hold within a time. An interrupt only stays set. */
  static boolean until(BooleanSupplier condition, Duration limit) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) > 0) {
        return false;
      }
      boolean interrupted = Thread.interrupted();
      LockSupport.parkNanos(BETWEEN_LOOKS_NANOS);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return true;
  }
}
