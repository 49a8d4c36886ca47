package dev.goose.internal.remote.driver;

import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.JobMessages.Source;
import dev.goose.internal.remote.protocol.JobMessages.SourceRef;
import dev.goose.internal.remote.protocol.JobMessages.Stored;
import dev.goose.internal.schedule.JobGang;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes what one remote job reads, so that its worker fetches each value once. */
final class JobInputs {
  /** A gather of more cells than this is built once on each worker, and kept. */
  private static final int MOST_CELLS_RESENT = 32;

  private static final Stored NOT_LOCATED = new Stored(-1, List.of());

  /** The ids of the flow's own inputs among them, which the driver holds. */
  final List<Long> flowInputs = new ArrayList<>();

  private final RemotePass remote;
  private final RemoteWorker worker;
  private final List<Source> sources = new ArrayList<>();
  private final IdentityHashMap<Object, SourceRef> refs = new IdentityHashMap<>();

  /** The values on workers, by their place among the sources. */
  private final Map<Integer, RemoteValue> remoteValues = new HashMap<>();

  private final List<RemotePass.KeptGather> gathers = new ArrayList<>();

  JobInputs(RemotePass remote, RemoteWorker worker) {
    this.remote = remote;
    this.worker = worker;
  }

  /** Returns what to send in place of some handles. */
  List<@Nullable Object> refsOf(List<Object> handles) {
    List<@Nullable Object> sent = new ArrayList<>(handles.size());
    handles.forEach(handle -> sent.add(refOf(handle)));
    return sent;
  }

  Collection<RemoteValue> remoteValues() {
    return remoteValues.values();
  }

  /** Returns the sources, with the holders that each has now. */
  List<Source> locate() {
    remoteValues.forEach((place, value) -> sources.set(place, value.locate(worker.driver)));
    return sources;
  }

  /** Notes that the worker has a copy of each value, but for some that nobody had. */
  void noteFetched(Set<Long> missing) {
    remoteValues.forEach(
        (place, value) -> {
          long id = ((Stored) sources.get(place)).id();
          if (missing.contains(id)) {
            value.lose(id);
          } else if (value.copiedTo(worker, id)) {
            remote.copied.add(value);
          }
        });
    gathers.forEach(kept -> kept.holders().add(worker));
  }

  /** Notes that the worker ran nothing, and so built no gather. */
  void noteDeclined(Set<Long> missing) {
    noteFetched(missing);
    gathers.forEach(kept -> kept.holders().remove(worker));
  }

  private @Nullable Object refOf(Object handle) {
    if (JobMessages.isScalar(handle)) {
      return handle;
    } else if (handle instanceof Handle.Absent absent) {
      return JobMessages.Absent.of(absent, failure -> failure);
    } else if (handle instanceof JobGang.Pending pending) {
      return new JobMessages.Forwarded(GangLayout.keyOf(pending));
    }
    SourceRef known = refs.get(handle);
    if (known == null) {
      Source source = sourceOf(handle);
      if (source == null) {
        return Handle.valueOf(handle); // It is a key, or null.
      }
      known = new SourceRef(sources.size());
      sources.add(source);
      refs.put(handle, known);
    }
    return known;
  }

  private @Nullable Source sourceOf(Object handle) {
    if (handle instanceof RemoteValue value) {
      remoteValues.put(sources.size(), value);
      return NOT_LOCATED;
    } else if (handle instanceof Gathered gathered) {
      return sourceOf(gathered);
    }
    Long input = remote.run.idOfInput(handle);
    if (input == null) {
      return null;
    }
    flowInputs.add(input);
    return new Stored(input, List.of(worker.driver));
  }

  private Source sourceOf(Gathered gathered) {
    Long keptAs = null;
    if (gathered.cells().size() > MOST_CELLS_RESENT) {
      RemotePass.KeptGather kept = remote.kept(gathered);
      gathers.add(kept);
      if (kept.holders().contains(worker)) {
        return new Stored(kept.id(), List.of());
      }
      keptAs = kept.id();
    }
    List<JobMessages.KeyList> axes = new ArrayList<>();
    gathered.axes().forEach(keys -> axes.add(JobMessages.KeyList.of(keys)));
    return new JobMessages.GatheredCells(
        keptAs, axes, refsOf(gathered.cells()), gathered.hasOutcomes());
  }
}
