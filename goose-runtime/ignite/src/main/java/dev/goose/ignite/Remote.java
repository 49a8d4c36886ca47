package dev.goose.ignite;

import dev.goose.internal.program.Port;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The driver's handle to a value on the workers. It outlives its copies: once they are lost or
 * pruned it can be given new ones, made by running its origin again. Thread-safe.
 */
final class Remote extends Handle {
  static final Messages.Stored NOWHERE = new Messages.Stored(-1, List.of());

  private static final int MOST_CELLS_WEIGHED = 64;

  final Port port;
  final Lineage origin;

  private final Session session;
  private final Lease lease =
      new Lease(List.of()) {
        @Override
        protected void free() {
          unpin();
        }
      };
  private Messages.Made made;
  private List<Member> holders;
  private boolean delivered;

  /** The scheduler's lease is one, and each recovery that needs the value is another. */
  private int pins = 1;

  Remote(Session session, Port port, Lineage origin, Messages.Made made, Member holder) {
    this.session = session;
    this.port = port;
    this.origin = origin;
    this.made = made;
    holders = List.of(holder);
  }

  /** Visits the remote values that a handle stands for. */
  static void forEachIn(Object handle, Consumer<Remote> visit) {
    if (handle instanceof Remote remote) {
      visit.accept(remote);
    } else if (handle instanceof Gathered gathered) {
      gathered.cells().forEach(cell -> forEachIn(cell, visit));
    }
  }

  /** Adds a multiple of a handle's bytes to each worker that has them. A gather is sampled. */
  static void weigh(Object handle, double times, Map<Member, Double> bytes) {
    if (handle instanceof Remote remote) {
      remote.holders().forEach(holder -> bytes.merge(holder, times * remote.bytes(), Double::sum));
    } else if (handle instanceof Gathered gathered) {
      List<Object> cells = gathered.cells();
      int stride = 1 + cells.size() / MOST_CELLS_WEIGHED;
      for (int i = 0; i < cells.size(); i += stride) {
        weigh(cells.get(i), times * stride, bytes);
      }
    }
  }

  synchronized Digest digest() {
    return made.digest();
  }

  synchronized boolean isAvailable() {
    for (Member holder : holders) {
      if (holder.alive) {
        return true;
      }
    }
    return delivered;
  }

  /** Returns the value's bytes, if its worker sent them and they have not been delivered. */
  synchronized byte @Nullable [] copy() {
    return delivered ? null : made.copy();
  }

  synchronized Messages.Stored locate(Node driver) {
    if (holders.size() == 1 && holders.get(0).alive && !delivered) {
      return new Messages.Stored(made.id(), holders.get(0).alone);
    }
    List<UUID> alive = new ArrayList<>(holders.size());
    for (Member holder : holders) {
      if (holder.alive) {
        alive.add(0, holder.id); // The newest copy first, which spreads a broadcast's load.
      }
    }
    if (delivered) {
      alive.add(driver.id);
    }
    return new Messages.Stored(made.id(), alive);
  }

  /**
   * Notes that a worker has fetched the copy that had an id, and returns whether that is one more
   * copy of a value that the driver holds.
   */
  synchronized boolean copiedTo(Member member, long id) {
    if (id != made.id() || pins == 0) {
      session.contact(member).free(id, true);
    } else if (!holders.contains(member)) {
      holders = new ArrayList<>(holders);
      holders.add(member);
      return delivered;
    }
    return false;
  }

  /** Makes the driver the only holder of a requested value, taking over a hold on its handle. */
  synchronized void deliver(Object handle) {
    freeCopies();
    session.depot.put(made.id(), handle, port.name());
    delivered = true;
    origin.uses.incrementAndGet();
  }

  synchronized boolean isDelivered() {
    return delivered;
  }

  /** Returns the driver's copy of a delivered value, with a hold for the caller. */
  synchronized Object takeDelivered() {
    return Objects.requireNonNull(session.depot.take(made.id()));
  }

  /** Gives up the copies that had an id, since none could be fetched. */
  synchronized void lose(long id) {
    if (id == made.id()) {
      freeCopies();
    }
  }

  /** Takes the copy of a recomputed twin, in place of any of its own. */
  synchronized void replaceBy(Remote twin) {
    freeCopies();
    synchronized (twin) {
      made = twin.made;
      holders = twin.holders;
      twin.holders = List.of();
    }
    if (pins == 0) {
      freeCopies();
    }
  }

  synchronized void pin() {
    pins++;
  }

  synchronized void unpin() {
    if (--pins == 0) {
      freeCopies();
      if (delivered) {
        session.depot.free(List.of(made.id()));
        delivered = false;
      }
    }
  }

  @Override
  protected @Nullable Object value() {
    throw new IllegalStateException("The value of '" + port + "' is on the workers");
  }

  @Override
  protected Lease lease() {
    return lease;
  }

  @Override
  protected double bytes() {
    return (double) digest().bytes();
  }

  /** Frees the copies on workers. */
  synchronized void freeCopies() {
    boolean urgent = made.hasFiles() || made.digest().bytes() >= Messages.CHUNK;
    for (Member holder : holders) {
      session.contact(holder).free(made.id(), urgent);
    }
    holders = List.of();
  }

  private synchronized List<Member> holders() {
    return holders;
  }
}
