package dev.goose.ignite;

import dev.goose.internal.schedule.WorkerCapacity;
import dev.goose.plan.WorkerSpec;
import java.util.List;
import java.util.UUID;

/** A worker as a driver sees it. */
final class Member {
  private static final int ID_BITS = 40;

  /** The driver's node, as it was when this joined. */
  final Node node;

  final UUID id;
  final Messages.Offer offer;
  final WorkerSpec spec;
  final WorkerCapacity capacity;

  /** The holders of a value that it alone has. One list serves them all, and travels once. */
  final List<UUID> alone;

  /**
   * The first value id that is this worker's to give; those below all workers' are the driver's.
   */
  final long firstId;

  /** Held while it is sent jars, so that each goes once. */
  final Object uploading = new Object();

  volatile boolean alive = true;
  volatile long diskBytes;

  private final Driver driver;

  Member(Driver driver, Node node, UUID id, int ordinal, Messages.Offer offer) {
    this.driver = driver;
    this.node = node;
    this.id = id;
    this.offer = offer;
    spec = offer.spec();
    alone = List.of(id);
    firstId = (long) ordinal << ID_BITS;
    capacity =
        new WorkerCapacity(spec, new WorkerCapacity.Disk(offer.storageBudget(), () -> diskBytes));
  }

  /** Sends a request and waits for its reply. If the worker has left, the driver drops it. */
  <R> R call(Messages.Request<R> request) throws NodeLostException {
    try {
      return node.call(id, request);
    } catch (NodeLostException e) {
      driver.drop(this);
      throw e;
    }
  }

  @Override
  public String toString() {
    return spec.name();
  }
}
