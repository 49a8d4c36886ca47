package dev.goose.internal.storage;

/**
 * The time that a thread has spent on {@link Deferred} work which other tasks defined, or in
 * waiting for it. The profile takes it off the task that the thread was running.
 */
public final class DeferredTime {
  private static final ThreadLocal<Long> NANOS = new ThreadLocal<>();

  private DeferredTime() {}

  /** Adds to the calling thread's time. */
  public static void add(long nanos) {
    NANOS.set(soFar() + nanos);
  }

  /** Returns the calling thread's time since it started, in nanoseconds. */
  public static long soFar() {
    Long nanos = NANOS.get();
    return nanos == null ? 0 : nanos;
  }
}
