package dev.goose.server;

import dev.goose.cost.CostAnnotator;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.history.StoreException;
import dev.goose.internal.graph.format.Quantities;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Looks up costs for GEOS, and gives up on a TESS that is down or slow. */
final class TimedHistory implements AutoCloseable {
  /** A look-up that hangs keeps its thread, so there is a limit on how many are tried. */
  private static final int MOST_THREADS = 64;

  private static final Estimator NOTHING = call -> Cost.unknown();

  private final @Nullable CostAnnotator source;
  private final Duration limit;
  private final Counter fallBacks;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0, MOST_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), TimedHistory::daemon);

  TimedHistory(@Nullable CostAnnotator source, Duration limit, MeterRegistry meters) {
    this.source = source;
    this.limit = limit;
    fallBacks = meters.counter("goose.history.fallbacks");
  }

  /** One request's use of history, and how it went. */
  final class RequestLookUp implements CostAnnotator {
    private @Nullable String failure;

    @Override
    public Estimator lookUp(Collection<String> tasks) {
      try {
        return source == null ? NOTHING : await(source, tasks);
      } catch (ExecutionException e) {
        failure =
            e.getCause() instanceof StoreException cause ? cause.getMessage() : e.getMessage();
      } catch (TimeoutException | RejectedExecutionException e) {
        failure = "TESS did not answer within " + Quantities.formatSeconds(limit.toNanos() / 1e9);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        failure = "the look-up was interrupted";
      }
      fallBacks.increment();
      return NOTHING;
    }

    Use use() {
      return failure == null
          ? new Use(source == null ? "none" : "consulted", null)
          : new Use("unavailable", failure);
    }
  }

  /** What tells a client whether its plan had history behind it. */
  record Use(String status, @Nullable String reason) {}

  RequestLookUp visit() {
    return new RequestLookUp();
  }

  private Estimator await(CostAnnotator from, Collection<String> tasks)
      throws ExecutionException, TimeoutException, InterruptedException {
    Future<Estimator> lookUp = threads.submit(() -> from.lookUp(tasks));
    try {
      return lookUp.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } finally {
      lookUp.cancel(true);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "goose-look-up");
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
