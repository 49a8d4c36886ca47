package dev.goose.server;

import io.javalin.http.HttpStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Lets a few of a service's requests work at once, and a few more wait briefly. A request's body is
 * read only in its turn, so memory follows the number at work and not the number of clients.
 */
final class RequestLimiter {
  /** Both services' queues fit in Jetty's 250 threads, with room left to answer {@code /health}. */
  private static final int MOST_WAITING = 64;

  private final String service;
  private final int concurrency;
  private final Duration patience;
  private final Semaphore turns;
  private volatile boolean closed;

  RequestLimiter(String service, int concurrency, Duration patience, MeterRegistry meters) {
    this.service = service;
    this.concurrency = concurrency;
    this.patience = patience;
    Semaphore free = new Semaphore(concurrency, true);
    turns = free;
    Gauge.builder("goose.working", () -> concurrency - free.availablePermits())
        .tag("service", service)
        .register(meters);
    Gauge.builder("goose.waiting", free::getQueueLength).tag("service", service).register(meters);
  }

  /** Waits for a turn, which must end with {@link #leave}. */
  void enter() throws InterruptedException {
    if (closed) {
      throw new HttpProblem(HttpStatus.SERVICE_UNAVAILABLE, service + " is stopping");
    } else if (turns.getQueueLength() >= MOST_WAITING
        || !turns.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
      throw new HttpProblem(
          HttpStatus.TOO_MANY_REQUESTS, service + " is busy; send the request again");
    }
  }

  void leave() {
    turns.release();
  }

  /** Refuses new requests. */
  void close() {
    closed = true;
  }

  /** Waits for the requests that are at work or in the queue. */
  void drain(Duration limit) throws InterruptedException {
    if (turns.tryAcquire(concurrency, limit.toNanos(), TimeUnit.NANOSECONDS)) {
      turns.release(concurrency);
    }
  }
}
