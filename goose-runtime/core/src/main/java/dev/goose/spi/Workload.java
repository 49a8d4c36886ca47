package dev.goose.spi;

import java.util.concurrent.CompletableFuture;

/**
 * A driver's runs, as an executor that starts and stops workers sees them. Nothing is worked out
 * until it is asked for. Call it from a thread of the executor's own, holding no lock that the
 * executor's methods take.
 */
public interface Workload {
  /**
   * Returns what the runs could use now. It holds up the driver's scheduling while it reads the
   * jobs that are ready, so ask a few times a second at most.
   */
  Demand demand();

  /**
   * Stops using a worker, if it is running no job and no run needs a value that only it holds. It
   * may wait some seconds for the worker's measurements.
   *
   * @return whether the worker can now be stopped at no cost. If so, it is never used again.
   */
  boolean release(String worker);

  /**
   * Empties a worker that will soon be stopped, as at a time limit. It is given no more calls, and
   * the values that only it holds are copied to the driver. It returns at once.
   *
   * @return what completes when the worker's last call has ended and it has been released, or it
   *     has been lost
   */
  CompletableFuture<?> drain(String worker);
}
