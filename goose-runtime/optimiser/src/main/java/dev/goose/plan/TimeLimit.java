package dev.goose.plan;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Supplier;

/**
 * Stops planning that has gone on too long. Effort is counted in steps, so that plans never depend
 * on the clock; this is for a service, which must also bound what a request may ask for.
 *
 * <p>The work runs in a pool of its own, whose threads carry the deadline. Parallel streams stay in
 * the pool that starts them, so pipelines that run side by side all see it.
 */
public final class TimeLimit {
  /** The work was stopped. */
  public static final class ExceededException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private ExceededException() {
      super("planning passed its time limit");
    }
  }

  private static final class Timed extends ForkJoinWorkerThread {
    private final long deadline;

    Timed(ForkJoinPool pool, long deadline) {
      super(pool);
      this.deadline = deadline;
    }
  }

  private TimeLimit() {}

  /**
   * Does some planning, and returns its result.
   *
   * @throws ExceededException from the first {@link #check} after the limit
   */
  public static <T> T within(Duration limit, Supplier<T> work) {
    long deadline = System.nanoTime() + limit.toNanos();
    int threads = Runtime.getRuntime().availableProcessors();
    ForkJoinPool pool = new ForkJoinPool(threads, own -> new Timed(own, deadline), null, false);
    try {
      return CompletableFuture.supplyAsync(work, pool).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      pool.shutdownNow();
    }
  }

  /** Throws if this thread works {@link #within} a limit that has passed. Long passes call it. */
  public static void check() {
    if (Thread.currentThread() instanceof Timed timed && System.nanoTime() - timed.deadline > 0) {
      throw new ExceededException();
    }
  }
}
