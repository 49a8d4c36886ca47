package dev.goose.internal.remote.driver;

import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.internal.schedule.WorkerCapacity;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.JobDescription;
import dev.goose.spi.NodeLostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A worker as a driver sees it. */
final class RemoteWorker {
  private static final int ID_BITS = 40;

  final String address;

  /** The address by which it knows the driver. */
  final String driver;

  final Messages.WorkerDescription description;
  final WorkerSpec spec;
  final WorkerCapacity capacity;

  /** The holders of a value that it alone has. One list serves them all, and travels once. */
  final List<String> soleHolder;

  /**
   * The first value id that is this worker's to give; those below all workers' are the driver's.
   */
  final long firstId;

  /** Held while it is sent jars, so that each goes once. */
  final Object uploading = new Object();

  /** How many of this driver's jobs it has. */
  final AtomicInteger jobs = new AtomicInteger();

  volatile long diskBytes;

  /** Whether it is about to be stopped, and so is given no more jobs. */
  volatile boolean draining;

  /** Whether one call is to have it to itself. The dispatcher guards it. */
  boolean isolating;

  private final RemoteBackend backend;

  /** Fails once it is lost, which ends the wait for its replies. */
  private final CompletableFuture<byte[]> lost = new CompletableFuture<>();

  RemoteWorker(
      RemoteBackend backend,
      String driver,
      String address,
      int ordinal,
      Messages.WorkerDescription description) {
    this.backend = backend;
    this.driver = driver;
    this.address = address;
    this.description = description;
    spec = description.spec();
    soleHolder = List.of(address);
    firstId = (long) ordinal << ID_BITS;
    capacity =
        new WorkerCapacity(
            spec, new WorkerCapacity.Disk(description.storageBudget(), () -> diskBytes));
  }

  /** Returns whether it can be given another job. The dispatcher guards it. */
  boolean isFree() {
    return !draining && capacity.hasFreeCore();
  }

  /** Returns whether it can be given a job that holds no core. The dispatcher guards it. */
  boolean takesWaits() {
    return !draining && !isolating;
  }

  boolean isAlive() {
    return !lost.isDone();
  }

  void markLost() {
    lost.completeExceptionally(new NodeLostException(address));
  }

  <R> Peers.Exchange<R> send(Messages.Request<R> request) {
    return isReachable() ? backend.peers.send(address, request, lost) : unreachable();
  }

  Peers.Exchange<Messages.Reply> submit(Messages.RunJob job, JobDescription description) {
    return isReachable()
        ? Peers.exchange(job, bytes -> backend.executor.submit(address, bytes, description), lost)
        : unreachable();
  }

  /** Waits for a reply. If the worker has left, the driver drops it. */
  <R> R await(Peers.Exchange<R> exchange) throws NodeLostException {
    try {
      return exchange.await();
    } catch (NodeLostException e) {
      backend.workers.drop(this);
      throw e;
    }
  }

  <R> R call(Messages.Request<R> request) throws NodeLostException {
    return await(send(request));
  }

  /** As {@link #call}, but returns null if the worker has gone, and with it all that it held. */
  <R> @Nullable R callIfThere(Messages.Request<R> request) {
    try {
      return call(request);
    } catch (NodeLostException e) {
      return null;
    }
  }

  @Override
  public String toString() {
    return spec.name();
  }

  private boolean isReachable() {
    return isAlive() && driver.equals(backend.peers.address());
  }

  private <R> Peers.Exchange<R> unreachable() {
    return new Peers.Exchange<>(CompletableFuture.failedFuture(new NodeLostException(address)));
  }
}
