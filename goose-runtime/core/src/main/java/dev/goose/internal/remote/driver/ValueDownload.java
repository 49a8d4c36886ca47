package dev.goose.internal.remote.driver;

import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.ValueFetcher;
import dev.goose.internal.storage.Lease;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Copies a run's values from its workers to the driver. */
final class ValueDownload {
  private final RemotePass remote;
  private final RemoteRun run;

  ValueDownload(RemotePass remote) {
    this.remote = remote;
    run = remote.run;
  }

  /** Fetches some values, and gives up the copies of any that no holder could send. */
  void fetch(Collection<RemoteValue> wanted, BooleanSupplier cancelled) {
    fetch(wanted, value -> value.locate(run.backend.peers.address()), cancelled);
  }

  /** As {@link #fetch(Collection, BooleanSupplier)}, but takes only one worker's copies. */
  void fetchFrom(RemoteWorker holder, Collection<RemoteValue> wanted, BooleanSupplier cancelled) {
    fetch(wanted, value -> new JobMessages.Stored(value.id(), holder.soleHolder), cancelled);
  }

  private void fetch(
      Collection<RemoteValue> wanted,
      Function<RemoteValue, JobMessages.Stored> locate,
      BooleanSupplier cancelled) {
    List<JobMessages.Stored> located = new ArrayList<>();
    Map<Long, RemoteValue> byId = new HashMap<>();
    for (RemoteValue value : wanted) {
      JobMessages.Stored stored = locate.apply(value);
      located.add(stored);
      byId.put(stored.id(), value);
    }
    ValueFetcher fetcher =
        new ValueFetcher(
            run.backend.peers,
            run.id,
            run.codec,
            remote.pass.run().scratch(),
            cancelled,
            (id, name, arrived, files) ->
                deliver(Objects.requireNonNull(byId.get(id)), id, arrived, files));
    for (long id : fetcher.fetch(located, List.of())) {
      if (!cancelled.getAsBoolean()) {
        Objects.requireNonNull(byId.get(id)).lose(id);
      }
    }
  }

  /** Keeps on the driver the copy of a value that had an id. */
  void deliver(RemoteValue value, long id, @Nullable Object arrived, List<Lease> files) {
    var context = remote.pass.context();
    Object handle = context.handleOf(value.port, arrived, files);
    value.deliver(id, run.values.adopt(handle, context.kindOf(value.port)));
  }
}
