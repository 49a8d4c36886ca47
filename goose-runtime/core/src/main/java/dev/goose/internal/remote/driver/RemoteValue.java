package dev.goose.internal.remote.driver;

import dev.goose.internal.program.Port;
import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.ValueSummary;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The driver's handle to a value on the workers. It outlives its copies: once they are lost or
 * pruned it can be given new ones, made by running its origin again. Thread-safe.
 */
final class RemoteValue extends Handle {
  private static final int MOST_CELLS_WEIGHED = 64;

  final Port port;
  final Lineage origin;

  private final RemoteRun run;
  private final Lease lease =
      new Lease(List.of()) {
        @Override
        protected void free() {
          unpin();
        }
      };
  private JobMessages.NewValue stored;
  private List<RemoteWorker> holders = List.of();
  private boolean delivered;

  /** The scheduler's lease is one, and each recovery that needs the value is another. */
  private int pins = 1;

  RemoteValue(
      RemoteRun run, Port port, Lineage origin, JobMessages.NewValue stored, RemoteWorker holder) {
    this.run = run;
    this.port = port;
    this.origin = origin;
    this.stored = stored;
    setHolders(List.of(holder));
  }

  /** Visits the remote values that a handle stands for. */
  static void forEachIn(Object handle, Consumer<RemoteValue> visit) {
    if (handle instanceof RemoteValue remote) {
      visit.accept(remote);
    } else if (handle instanceof Gathered gathered) {
      gathered.cells().forEach(cell -> forEachIn(cell, visit));
    }
  }

  /** Adds a handle's bytes to each worker that has them. A gather is sampled. */
  static void weigh(Object handle, Map<RemoteWorker, Double> bytes) {
    forSample(
        handle,
        1,
        (remote, size) ->
            remote.holders().forEach(holder -> bytes.merge(holder, size, Double::sum)));
  }

  /** Returns how many of a handle's bytes a worker would have to fetch from others. */
  static double bytesMissing(Object handle, RemoteWorker worker) {
    double[] bytes = {0};
    forSample(
        handle, 1, (remote, size) -> bytes[0] += remote.holders().contains(worker) ? 0 : size);
    return bytes[0];
  }

  /** Returns how many of a handle's bytes are on workers. */
  static double remoteBytesOf(Object handle) {
    double[] bytes = {0};
    forSample(handle, 1, (remote, size) -> bytes[0] += size);
    return bytes[0];
  }

  /** Visits some of a handle's remote values, each with the bytes that it stands for. */
  private static void forSample(Object handle, double times, ObjDoubleConsumer<RemoteValue> visit) {
    if (handle instanceof RemoteValue remote) {
      visit.accept(remote, times * remote.bytes());
    } else if (handle instanceof Gathered gathered) {
      List<Object> cells = gathered.cells();
      int stride = 1 + cells.size() / MOST_CELLS_WEIGHED;
      for (int i = 0; i < cells.size(); i += stride) {
        forSample(cells.get(i), times * stride, visit);
      }
    }
  }

  synchronized long id() {
    return stored.id();
  }

  /** Returns whether it would be lost with a worker, and with any others that are being drained. */
  synchronized boolean restsOn(RemoteWorker worker) {
    return !delivered
        && holders.contains(worker)
        && holders.stream()
            .noneMatch(other -> other != worker && other.isAlive() && !other.draining);
  }

  synchronized ValueSummary summary() {
    return stored.summary();
  }

  synchronized boolean isAvailable() {
    for (RemoteWorker holder : holders) {
      if (holder.isAlive()) {
        return true;
      }
    }
    return delivered;
  }

  /** Returns the value's bytes, if its worker sent them and they have not been delivered. */
  synchronized byte @Nullable [] copy() {
    return stored.copy();
  }

  synchronized JobMessages.Stored locate(String driver) {
    if (holders.size() == 1 && holders.get(0).isAlive() && !delivered) {
      return new JobMessages.Stored(stored.id(), holders.get(0).soleHolder);
    }
    List<String> alive = new ArrayList<>(holders.size());
    for (RemoteWorker holder : holders) {
      if (holder.isAlive()) {
        alive.add(0, holder.address); // The newest copy first, which spreads a broadcast's load.
      }
    }
    if (delivered) {
      alive.add(driver);
    }
    return new JobMessages.Stored(stored.id(), alive);
  }

  /**
   * Notes that a worker has fetched the copy that had an id, and returns whether that is one more
   * copy of a value that the driver holds.
   */
  synchronized boolean copiedTo(RemoteWorker worker, long id) {
    if (id != stored.id() || pins == 0) {
      run.channel(worker).free(id, true);
    } else if (!holders.contains(worker)) {
      holders = new ArrayList<>(holders);
      holders.add(worker);
      run.channel(worker).held.add(this);
      return delivered;
    }
    return false;
  }

  /**
   * Gives the driver the copy that had an id, taking over a hold on its handle. Workers keep theirs
   * only if they are being drained, for the jobs that have been told to fetch from them.
   */
  synchronized void deliver(long id, Object handle) {
    if (delivered || pins == 0 || id != stored.id()) {
      Handle.release(handle);
      return;
    }
    if (holders.stream().noneMatch(holder -> holder.draining)) {
      freeCopies();
    }
    run.values.put(stored.id(), handle, port.name());
    delivered = true;
    stored = stored.withoutCopy();
    origin.uses.incrementAndGet();
  }

  synchronized boolean isDelivered() {
    return delivered;
  }

  /** Returns the driver's copy of a delivered value, with a hold for the caller. */
  synchronized Object takeDelivered() {
    return Objects.requireNonNull(run.values.retain(stored.id())).handle();
  }

  /** Gives up the copies that had an id, since none could be fetched. */
  synchronized void lose(long id) {
    if (id == stored.id()) {
      freeCopies();
    }
  }

  /** Gives up one worker's copy, if it has one. */
  synchronized void loseCopyOn(RemoteWorker worker) {
    if (holders.contains(worker)) {
      run.channel(worker).freeBeforeNextJob(stored.id());
      setHolders(holders.stream().filter(holder -> holder != worker).toList());
    }
  }

  /** Takes over the same value computed again, in place of any copies of its own. */
  synchronized void replaceBy(RemoteValue copy) {
    freeCopies();
    synchronized (copy) {
      stored = copy.stored;
      setHolders(copy.holders);
      copy.setHolders(List.of());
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
        run.sender.free(List.of(stored.id()));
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
    return (double) summary().bytes();
  }

  /** Frees the copies on workers. */
  synchronized void freeCopies() {
    boolean urgent = stored.hasFiles() || stored.summary().bytes() >= Messages.CHUNK;
    for (RemoteWorker holder : holders) {
      run.channel(holder).free(stored.id(), urgent);
    }
    setHolders(List.of());
  }

  private void setHolders(List<RemoteWorker> now) {
    holders.forEach(holder -> run.channel(holder).held.remove(this));
    now.forEach(holder -> run.channel(holder).held.add(this));
    holders = now;
  }

  private synchronized List<RemoteWorker> holders() {
    return holders;
  }
}
