package dev.goose.internal.remote.worker;

import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.JobMessages.Destination;
import dev.goose.internal.remote.protocol.JobMessages.NewValue;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Messages.JobId;
import dev.goose.internal.store.Handle;
import dev.goose.internal.store.ValueStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes values between one job and the others of its gang. Only small ones go this way. A job that
 * would have to pass on anything else stops there, which leaves the rest to the driver.
 */
final class LaneExchange {
  /** A larger value is left for its reader to fetch. */
  private static final int MOST_ATTACHED_BYTES = 16 << 10;

  /** What a job may make before it replies, since only the driver knows when values are dead. */
  private static final long MOST_KEPT_BYTES = 32 << 20;

  private final WorkerRun run;
  private final JobId id;
  private final JobMessages.Gang gang;
  private final Mailbox mailbox;
  private final BooleanSupplier cancelled;
  private final String address;

  /** A handle for each value that has been read, on which this has a hold. */
  private final Map<Long, Object> received = new HashMap<>();

  /** The ids of the copies that were made here, of which the driver knows nothing. */
  private final List<Long> copies = new ArrayList<>();

  private long keptBytes;

  LaneExchange(WorkerRun run, JobId id, JobMessages.Gang gang, BooleanSupplier cancelled) {
    this.run = run;
    this.id = id;
    this.gang = gang;
    this.cancelled = cancelled;
    mailbox = run.host.mailboxes().apply(id);
    address = run.host.peers().address();
  }

  /** Waits a while for a value, and returns whether it has come. */
  boolean await(long key) {
    if (received.containsKey(key)) {
      return true;
    }
    Messages.Forward sent = mailbox.take(key, gang.patienceNanos());
    Object handle = sent == null ? null : handleOf(sent);
    return handle != null && received.put(key, handle) == null;
  }

  /** Returns the handle of a value that has come, on which the caller has no hold. */
  @Nullable Object handleOf(long key) {
    return received.get(key);
  }

  /** Sends what a finished slice wrote to its readers, and returns whether the job can go on. */
  boolean send(List<Destination> destinations, JobMessages.SliceResult result) {
    Map<Integer, @Nullable Object> byRegister = new HashMap<>();
    for (int i = 0; i < result.registers().length; i++) {
      Object written = result.written().get(i);
      byRegister.put(result.registers()[i], written);
      keptBytes += written instanceof NewValue value ? value.summary().bytes() : 0;
    }
    for (Destination destination : destinations) {
      Object written = byRegister.get(destination.register());
      if (!isSmall(written)) {
        return false;
      }
      deliver(gang.lanes().get(destination.reader()), destination.key(), written);
    }
    return keptBytes < MOST_KEPT_BYTES;
  }

  /** Has every other lane stop at the next value that it lacks, unless one has already done so. */
  void stopGang() {
    if (mailbox.isClosed()) {
      return;
    }
    for (JobMessages.LaneAddress other : gang.lanes()) {
      if (other.id() != id.job()) {
        run.host.peers().tell(other.worker(), new Messages.StopWaiting(idOf(other)));
      }
    }
  }

  /** Ends a wait for a value, from any thread. */
  void cancel() {
    mailbox.close();
  }

  /** Lets go of all that has come. It may be called twice. */
  void close() {
    mailbox.discard();
    run.values.free(copies);
    copies.clear();
    received.values().forEach(Handle::release);
    received.clear();
  }

  private static boolean isSmall(@Nullable Object written) {
    return written instanceof NewValue value
        ? value.summary().bytes() < Messages.CHUNK && !value.hasFiles()
        : JobMessages.isScalar(written);
  }

  private void deliver(JobMessages.LaneAddress reader, long key, @Nullable Object written) {
    boolean here = reader.worker().equals(address);
    Object value = written;
    List<Messages.PackedValue> attached = List.of();
    if (written instanceof NewValue stored) {
      value = new JobMessages.Stored(stored.id(), List.of(address));
      if (!here && stored.summary().bytes() <= MOST_ATTACHED_BYTES) {
        attached = run.sender.pack(List.of(stored.id()));
      }
    }
    var message = new Messages.Forward(idOf(reader), key, value, attached);
    if (here) {
      run.host.mailboxes().apply(message.reader()).put(message);
    } else {
      run.host.peers().tell(reader.worker(), message);
    }
  }

  private @Nullable Object handleOf(Messages.Forward sent) {
    if (!(sent.value() instanceof JobMessages.Stored stored)) {
      return Handle.of(sent.value());
    } else if (!stored.holders().contains(address)) {
      copies.add(stored.id());
      var unused = run.fetch(List.of(stored), sent.attached(), cancelled);
    }
    ValueStore.Entry entry = run.values.retain(stored.id());
    return entry == null ? null : entry.handle();
  }

  private JobId idOf(JobMessages.LaneAddress other) {
    return new JobId(id.pass(), other.id());
  }
}
