package dev.goose.ignite;

import dev.goose.plan.WorkerSpec;
import dev.goose.schedule.Capacity;
import java.util.Collections;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;

/** A worker as a driver sees it. */
final class Member {
  private static final int ID_BITS = 40;

  final UUID id;
  final WorkerSpec spec;
  final Capacity capacity;

  /**
   * The first value id that is this worker's to give; those below all workers' are the driver's.
   */
  final long firstId;

  volatile boolean alive = true;
  volatile long diskBytes;

  private final Set<ClassPath> shipped = Collections.newSetFromMap(new WeakHashMap<>());

  Member(UUID id, int ordinal, Messages.Offer offer) {
    this.id = id;
    spec = offer.spec();
    firstId = (long) ordinal << ID_BITS;
    capacity = new Capacity(spec, new Capacity.Disk(offer.storageBudget(), () -> diskBytes));
  }

  /** Makes sure that the worker has a class path's jars. */
  synchronized void supply(Node node, ClassPath classPath) throws NodeLostException {
    if (!shipped.contains(classPath)) {
      classPath.ship(node, id);
      shipped.add(classPath);
    }
  }

  @Override
  public String toString() {
    return spec.name();
  }
}
