package dev.goose.internal.memory;

import java.lang.ref.SoftReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Heap that is held back so that GOOSE's own work can go on while a task fills the rest. The JVM
 * clears a soft reference before it runs out, so while one is set there is room for bookkeeping.
 * Thread-safe.
 */
public final class Headroom {
  /** At least a region of the G1 collector's, since less would free no room for new objects. */
  private static final int BYTES = (int) Math.min(32 << 20, Math.max(1 << 20, Heap.SIZE / 2048));

  private static final long PATIENCE_NANOS = 5_000_000_000L;
  private static final long PAUSE_NANOS = 10_000_000;

  private static volatile SoftReference<byte[]> forBookkeeping = new SoftReference<>(null);

  /** Lets a failure be reported when a task keeps what it filled the heap with. */
  @SuppressWarnings("UnusedVariable") // It only takes up room.
  private static volatile byte @Nullable [] forReporting;

  private static volatile boolean exhausted;

  private Headroom() {}

  /** Waits, for a few seconds at most, until there is room for a little work. */
  public static void await() {
    if (forBookkeeping.get() == null && !exhausted) {
      restore();
    }
  }

  /** Tries again to hold room back, though the heap stayed full the last time. */
  public static void renew() {
    exhausted = false;
    await();
  }

  private static synchronized void restore() {
    for (long end = System.nanoTime() + PATIENCE_NANOS;
        forBookkeeping.get() == null && !exhausted; ) {
      try {
        if (forReporting == null) {
          forReporting = new byte[BYTES];
        }
        forBookkeeping = new SoftReference<>(new byte[BYTES]);
      } catch (OutOfMemoryError e) {
        if (System.nanoTime() - end > 0) {
          forReporting = null;
          exhausted = true;
        }
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }
}
