package dev.goose.internal.execute;

import dev.goose.internal.graph.format.Quantities;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs attempts on threads that can be left behind, so a timeout holds whatever a task ignores. */
public final class Timeouts {
  /** How long an interrupted task is given to stop. */
  public static final Duration GRACE = Duration.ofMillis(500);

  /** The user's code, with its arguments. */
  interface UserCode {
    @Nullable Object run() throws Throwable;
  }

  private final Function<Runnable, CompletableFuture<?>> threads;

  /** The attempt that each calling thread is waiting for. */
  private final Map<Thread, Interruptible> attempts = new ConcurrentHashMap<>();

  /** Takes what starts work on another thread at once. */
  public Timeouts(Function<Runnable, CompletableFuture<?>> threads) {
    this.threads = threads;
  }

  /** Returns the thread that runs a caller's attempt, which is the caller if it has no timeout. */
  public Thread threadWorkingFor(Thread caller) {
    Interruptible attempt = attempts.get(caller);
    Thread own = attempt == null ? null : attempt.thread();
    return own == null ? caller : own;
  }

  /**
   * Runs some code, and throws {@link TimeoutException} if it overruns.
   *
   * @param abandoned given the end of code that overran and did not stop when interrupted
   */
  @Nullable Object within(Duration timeout, UserCode code, Consumer<CompletableFuture<?>> abandoned)
      throws Throwable {
    Thread caller = Thread.currentThread();
    ClassLoader loader = caller.getContextClassLoader();
    Interruptible attempt = new Interruptible();
    Timed timed = new Timed(code);
    CompletableFuture<?> ended = threads.apply(() -> attempt.run(loader, timed));
    attempts.put(caller, attempt);
    try {
      if (await(ended, timeout)) {
        return timed.outcome();
      }
      String limit = Quantities.formatSeconds(timeout.toNanos() / 1e9);
      var overrun = new TimeoutException("It did not end within its timeout of " + limit);
      Thread stuck = attempt.thread();
      if (stuck != null) {
        overrun.setStackTrace(stuck.getStackTrace());
      }
      throw overrun;
    } finally {
      attempts.remove(caller);
      stop(attempt, ended, abandoned);
    }
  }

  private static void stop(
      Interruptible attempt, CompletableFuture<?> ended, Consumer<CompletableFuture<?>> abandoned)
      throws InterruptedException, ExecutionException {
    try {
      if (!ended.isDone()) {
        attempt.interrupt();
        await(ended, GRACE);
      }
    } finally {
      if (!ended.isDone()) {
        abandoned.accept(ended);
      }
    }
  }

  private static boolean await(CompletableFuture<?> ended, Duration limit)
      throws InterruptedException, ExecutionException {
    try {
      ended.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  private static final class Timed implements Runnable {
    private final UserCode code;
    private @Nullable Object result;
    private @Nullable Throwable thrown;

    Timed(UserCode code) {
      this.code = code;
    }

    @Override
    public void run() {
      try {
        result = code.run();
      } catch (Throwable cause) {
        thrown = cause;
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
