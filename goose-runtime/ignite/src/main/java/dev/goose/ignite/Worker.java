package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.WorkerService;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/**
 * Runs jobs for any driver in its cluster, and holds their results until told to free them. It is
 * what {@code goose worker} starts.
 */
public final class Worker implements AutoCloseable {
  /**
   * What a worker offers, and where it keeps files.
   *
   * @param spec its name in reports, and its slots, memory, GPUs and labels
   * @param scratch the folder for its files and the drivers' jars
   * @param storageBudget the bytes that its files should stay under, or {@link Long#MAX_VALUE}
   */
  public record Options(WorkerSpec spec, Path scratch, long storageBudget) {}

  private final Node node;
  private final WorkerService service;
  private final CountDownLatch stopped = new CountDownLatch(1);

  Worker(Network network, Options options, boolean trial) {
    WorkerSpec spec = options.spec();
    node =
        new Node(new NodeSettings(network, options.scratch(), spec.cores(), trial, Duration.ZERO));
    service =
        WorkerService.start(
            node,
            new WorkerService.Options(spec, options.scratch(), options.storageBudget(), trial));
    try {
      node.join();
    } catch (RuntimeException e) {
      service.close();
      throw e;
    }
    node.watch(worker -> {}, service::forget);
    var unused = node.dropped.thenRun(stopped::countDown);
  }

  /**
   * Joins a cluster. It waits for the network's peers for as long as it takes, unless it is one of
   * them or there are none, when it may start the cluster itself.
   *
   * @throws GooseException if it cannot listen, or is refused
   */
  public static Worker start(Network network, Options options) {
    return new Worker(network, options, false);
  }

  /**
   * Waits until this is closed.
   *
   * @throws GooseException if the cluster drops it first
   */
  public void awaitStop() throws InterruptedException {
    stopped.await();
    if (node.dropped.isDone()) {
      throw new GooseException("The cluster dropped this worker, which had been silent too long");
    }
  }

  /** Leaves the cluster, whose drivers compute again what they need of its values. */
  @Override
  public void close() {
    node.close();
    service.close();
    stopped.countDown();
  }
}
