package dev.goose.ignite;

import static java.util.Objects.requireNonNull;

import dev.goose.GooseException;
import dev.goose.annotations.Outcome;
import dev.goose.annotations.TaskContext;
import dev.goose.ignite.Messages.Bundle;
import dev.goose.ignite.Messages.Source;
import dev.goose.ignite.Messages.Stored;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.execute.Demands;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.execute.WorkerPass;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Port;
import dev.goose.internal.schedule.Batch;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import dev.goose.report.RunListener;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One batch on a worker: it fetches the inputs, has the slices run, and stores what they wrote. */
final class Shift implements RunListener {
  /** A requested value goes with the account, while those that do take no more than this. */
  private static final int MOST_COPIED_BYTES = Messages.CHUNK;

  private final WorkerRun run;
  private final WorkerPass outpost;
  private final long start = System.nanoTime();

  /** A handle for each of the batch's sources, on which this has a hold. */
  private final List<Object> sources = new ArrayList<>();

  private final List<JobCursor> slices = new ArrayList<>();
  private final List<Messages.Event> events = new ArrayList<>();

  /** The keys among the results, with the name to blame if they cannot travel. */
  private final Map<String, List<Keys>> keysByName = new LinkedHashMap<>();

  private Batch running = new Batch(List.of());
  private final List<Long> storedIds = new ArrayList<>();
  private boolean reclaimed;
  private boolean unmovable;
  private Demands demands;
  private long copiedBytes;

  Shift(WorkerRun run, WorkerPass outpost) {
    this.run = run;
    this.outpost = outpost;
    demands = outpost.demands();
  }

  Messages.Reply run(Messages.Work work) {
    Messages.Batch batch = read(work.batch());
    Pass.Brief original = batch.original();
    if (original != null) {
      demands = original.demands(run.program); // Tables are compared as they were digested.
    }
    List<Stored> stored = new ArrayList<>();
    for (Source source : batch.sources()) {
      if (source instanceof Stored one) {
        stored.add(one);
      }
    }
    long fetchedBytes = run.bring(stored, work.enclosed(), outpost::isHalted);
    long fetchNanos = System.nanoTime() - start;
    try {
      if (!batch.sources().stream().allMatch(this::hold)) {
        return new Messages.Declined(
            stored.stream()
                .map(Stored::id)
                .filter(id -> !outpost.isHalted() && !run.depot.has(id))
                .toList());
      }
      for (Messages.Part part : batch.parts()) {
        slices.add(part.slice().open(run.program, handlesOf(part.inputs())));
      }
      running = new Batch(slices);
      run.shifts.put(work.id(), this);
      WorkerPass.Turn turn = outpost.run(running, batch.expectedNanos(), this);
      return new Messages.Ran(write(accountOf(turn, fetchedBytes, fetchNanos)));
    } finally {
      run.shifts.remove(work.id());
      slices.forEach(JobCursor::unload);
      sources.forEach(Handle::release);
    }
  }

  /** Stores what has been made so far, and ends the batch with the call that it is making. */
  Messages.Reply reclaim() {
    byte[] results = running.whileInCall(this::reclaimCalls);
    return results == null ? new Messages.Declined(List.of()) : new Messages.Reclaimed(results);
  }

  private byte @Nullable [] reclaimCalls() {
    if (unmovable || !running.hasMovableCalls()) {
      return null;
    }
    List<JobCursor> begun = slices.subList(0, running.position() + 1);
    byte[] results;
    try {
      results = run.codec.encode(begun.stream().map(this::resultOf).toList());
    } catch (GooseException | CodecException e) {
      // A value that cannot travel may yet be used up inside its job.
      run.depot.free(storedIds);
      copiedBytes = 0;
      unmovable = true;
      return null;
    }
    running.keepOnlyCurrent();
    slices.get(running.position()).keepOnlyNextCall();
    reclaimed = true;
    return results;
  }

  @Override
  public void taskSucceeded(TaskContext call, Duration elapsed) {
    events.add(new Messages.Event(call.task(), call.keys(), call.attempt(), elapsed, null, false));
  }

  @Override
  public void taskFailed(TaskContext call, Throwable cause, boolean willRetry) {
    events.add(
        new Messages.Event(
            call.task(), call.keys(), call.attempt(), Duration.ZERO, portable(cause), willRetry));
  }

  private Messages.Batch read(byte[] batch) {
    try {
      return (Messages.Batch) Objects.requireNonNull(run.codec.decode(batch));
    } catch (CodecException e) {
      throw new GooseException(
          "Worker '%s' could not read a job's keys: %s".formatted(run.site.name(), e.getMessage()),
          e);
    }
  }

  private byte[] write(Messages.Account account) {
    try {
      return run.codec.encode(account);
    } catch (CodecException e) {
      keysByName.forEach(
          (name, all) ->
              all.forEach(keys -> outline(name, keys.asList()))); // It names the culprit.
      throw e;
    }
  }

  /** Takes a hold on the next source, and returns whether it is to be had. */
  private boolean hold(Source source) {
    Object handle =
        source instanceof Stored stored ? run.depot.take(stored.id()) : build((Bundle) source);
    return handle != null && sources.add(handle);
  }

  private @Nullable Object build(Bundle bundle) {
    Long id = bundle.id();
    if (id == null) {
      return gather(bundle);
    } else if (!run.depot.has(id)) {
      run.depot.put(id, gather(bundle), "a gather");
    }
    return run.depot.take(id);
  }

  private Gathered gather(Bundle bundle) {
    List<Keys> axes = bundle.axes().stream().map(Messages.KeyList::toKeys).toList();
    return Gathered.of(axes, handlesOf(bundle.cells()).toArray(), bundle.outcomes());
  }

  /** Returns the handles of some inputs, with a hold on each for the caller. */
  private List<Object> handlesOf(List<@Nullable Object> inputs) {
    List<Object> handles = new ArrayList<>(inputs.size());
    for (Object input : inputs) {
      if (input instanceof Messages.Held held) {
        Handle.retain(sources.get(held.source()));
        handles.add(sources.get(held.source()));
      } else {
        handles.add(
            input instanceof Messages.Failed failed
                ? new Handle.Failed(failed.failure())
                : Handle.of(input));
      }
    }
    return handles;
  }

  private Messages.Account accountOf(WorkerPass.Turn turn, long fetchedBytes, long fetchNanos) {
    List<Messages.Result> results = new ArrayList<>(slices.size());
    running.kept(slices).forEach(slice -> results.add(resultOf(slice)));
    PassStatus status = turn.status();
    return new Messages.Account(
        results,
        reclaimed,
        status.tolerated().stream().<Outcome.Failure<?>>map(this::portable).toList(),
        status.ending() instanceof PassStatus.TaskFailed failed ? portable(failed.failure()) : null,
        events,
        System.nanoTime() - start,
        fetchedBytes,
        fetchNanos,
        turn.writtenBytes(),
        run.site.diskBytes().getAsLong());
  }

  private Messages.Result resultOf(JobCursor slice) {
    IntStream.Builder registers = IntStream.builder();
    List<@Nullable Object> written = new ArrayList<>();
    slice.forEachWritten(
        (register, port, handle) -> {
          registers.add(register);
          written.add(store(port, handle));
        });
    return new Messages.Result(slice.stop(), registers.build().toArray(), written, slice.nanos());
  }

  /** Keeps a value if need be, and returns what the driver is to have of it. */
  private @Nullable Object store(Port port, Object handle) {
    if (handle instanceof Handle.Failed failed) {
      return new Messages.Failed(portable(failed.failure()));
    }
    Object value = Handle.valueOf(handle);
    if (Messages.isScalar(value)) {
      return value;
    } else if (value instanceof Keys keys) {
      keysByName.computeIfAbsent(port.name(), unused -> new ArrayList<>()).add(keys);
      return Messages.KeyList.of(keys);
    }
    Codec.Outline outline = outline(port.name(), value);
    Demand demand = demands.of(port);
    Digest digest;
    try {
      // Taken now, as a value that is lost can no longer be compared with its replacement.
      digest = Digest.of(value, outline, demand);
    } catch (UncheckedIOException e) {
      throw Depot.cannotRead(port.name(), requireNonNull(e.getCause()));
    }
    boolean copied =
        demand.requested()
            && outline.files().isEmpty()
            && outline.deferred().isEmpty()
            && copiedBytes + digest.bytes() <= MOST_COPIED_BYTES;
    copiedBytes += copied ? digest.bytes() : 0;
    long id = run.nextId();
    storedIds.add(id);
    Handle.retain(handle);
    run.depot.put(id, handle, port.name());
    return new Messages.Made(
        id, port.index(), digest, Handle.leaseOf(handle) != null, copied ? outline.bytes() : null);
  }

  private Codec.Outline outline(String name, @Nullable Object value) {
    try {
      return run.codec.outline(value);
    } catch (CodecException e) {
      throw Depot.cannotTravel(name, e);
    }
  }

  private Outcome.Failure<?> portable(Outcome.Failure<?> failure) {
    return new Outcome.Failure<>(
        failure.task(), failure.keys(), portable(failure.cause()), run.site.name());
  }

  /** Returns a cause that can travel: itself, or else its text and stack trace. */
  private Throwable portable(Throwable cause) {
    try {
      run.codec.decode(run.codec.encode(cause));
      return cause;
    } catch (CodecException e) {
      Throwable copy =
          new RuntimeException(
              cause.toString(), cause.getCause() == null ? null : portable(cause.getCause()));
      copy.setStackTrace(cause.getStackTrace());
      return copy;
    }
  }
}
