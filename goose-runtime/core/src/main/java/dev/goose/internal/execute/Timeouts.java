package dev.goose.internal.execute;

import dev.goose.internal.graph.format.Quantities;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Runs attempts on threads that can be left behind, so a timeout holds whatever a task ignores. */
final class Timeouts {
  private final ExecutorService threads;

  /** The attempt that each calling thread is waiting for. */
  private final Map<Thread, Timed> attempts = new ConcurrentHashMap<>();

  Timeouts(Object owner) {
    threads = Executors.newCachedThreadPool(work -> new TaskThread(owner, "goose-timed", work));
  }

  @Nullable Object within(Duration timeout, RunnerHost.UserCode attempt) throws Throwable {
    Timed timed = new Timed(attempt, Thread.currentThread().getContextClassLoader());
    attempts.put(Thread.currentThread(), timed);
    Future<?> running = threads.submit(timed);
    try {
      if (timed.ended.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) {
        return timed.outcome();
      }
      String limit = Quantities.formatSeconds(timeout.toNanos() / 1e9);
      TimeoutException overrun =
          new TimeoutException("It did not end within its timeout of " + limit);
      Thread stuck = timed.thread;
      if (stuck != null) {
        overrun.setStackTrace(stuck.getStackTrace());
      }
      throw overrun;
    } finally {
      attempts.remove(Thread.currentThread());
      if (timed.ended.getCount() > 0) {
        running.cancel(true);
        // Most tasks stop when interrupted, and must do so before a retry takes their permit.
        timed.ended.await(Pass.GRACE_MILLIS, TimeUnit.MILLISECONDS);
      }
    }
  }

  /** Returns the thread that runs a caller's attempt, which is the caller if it has no timeout. */
  Thread threadWorkingFor(Thread caller) {
    Timed timed = attempts.get(caller);
    Thread own = timed == null ? null : timed.thread;
    return own == null ? caller : own;
  }

  void close() {
    threads.shutdownNow();
  }

  private static final class Timed implements Runnable {
    private final RunnerHost.UserCode attempt;
    private final ClassLoader loader;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Thread thread;
    private @Nullable Object result;
    private @Nullable Throwable thrown;

    Timed(RunnerHost.UserCode attempt, ClassLoader loader) {
      this.attempt = attempt;
      this.loader = loader;
    }

    @Override
    public void run() {
      thread = Thread.currentThread();
      Thread.currentThread().setContextClassLoader(loader);
      try {
        result = attempt.run();
      } catch (Throwable cause) {
        thrown = cause;
      } finally {
        ended.countDown();
      }
    }

    @Nullable Object outcome() throws Throwable {
      if (thrown != null) {
        throw thrown;
      }
      return result;
    }
  }
}
