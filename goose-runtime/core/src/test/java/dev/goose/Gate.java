package dev.goose;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A latch whose methods return a value, so that a task can be one call of them. */
final class Gate {
  private final CountDownLatch latch = new CountDownLatch(1);

  static Object sleep(long millis) throws InterruptedException {
    Thread.sleep(millis);
    return millis;
  }

  Object open() {
    latch.countDown();
    return "opened";
  }

  Object pass() throws InterruptedException {
    if (!latch.await(20, TimeUnit.SECONDS)) {
      throw new AssertionError("The gate was never opened");
    }
    return "passed";
  }

  /** Waits as a badly behaved task does, whatever interrupts it. */
  Object passIgnoringInterrupts() {
    while (true) {
      try {
        return pass();
      } catch (InterruptedException e) {
        // That is the point.
      }
    }
  }
}
