package dev.goose.internal.remote.worker;

import static java.util.Objects.requireNonNull;

import dev.goose.annotations.Outcome;
import dev.goose.annotations.TaskContext;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.execute.Demands;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Port;
import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.ValueSender;
import dev.goose.internal.remote.protocol.ValueSummary;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.store.Handle;
import dev.goose.internal.store.HeapValue;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stores what one job's slices wrote, and puts what the driver must know in a form that travels.
 */
final class ResultWriter {
  /** A requested value goes with the reply, while those that do take no more than this. */
  private static final int MOST_COPIED_BYTES = Messages.CHUNK;

  /** The events since the last reply. */
  final List<RunEvent> events = new ArrayList<>();

  private final WorkerRun run;
  private final Demands demands;

  /** The keys among the results, with the name to blame if they cannot travel. */
  private final Map<String, List<Keys>> keysByName = new LinkedHashMap<>();

  private final List<Long> storedIds = new ArrayList<>();
  private long copiedBytes;

  ResultWriter(WorkerRun run, Demands demands) {
    this.run = run;
    this.demands = demands;
  }

  void addEvent(RunEvent event) {
    if (event instanceof RunEvent.AttemptStarted started) {
      events.add(new RunEvent.AttemptStarted(portable(started.call())));
    } else if (event instanceof RunEvent.AttemptSucceeded ended) {
      events.add(new RunEvent.AttemptSucceeded(portable(ended.call()), ended.elapsed()));
    } else if (event instanceof RunEvent.AttemptFailed ended) {
      events.add(
          new RunEvent.AttemptFailed(
              portable(ended.call()), portable(ended.cause()), ended.willRetry()));
    } else if (event instanceof RunEvent.FailureTolerated tolerated) {
      events.add(new RunEvent.FailureTolerated(portable(tolerated.failure())));
    } else {
      events.add(event);
    }
  }

  /** Keeps the values that a slice has written and not used up, and says how far it got. */
  JobMessages.SliceResult store(JobCursor slice) {
    storedIds.clear();
    IntStream.Builder registers = IntStream.builder();
    List<@Nullable Object> written = new ArrayList<>();
    JobSlice.Stop stop = slice.stop().portable(this::canTravel);
    // An observed value counts as requested, but the driver needs only its observation.
    boolean mayCopy = stop.observations().isEmpty();
    slice.forEachWritten(
        (register, port, handle) -> {
          registers.add(register);
          written.add(store(port, handle, mayCopy));
        });
    return new JobMessages.SliceResult(stop, registers.build().toArray(), written, slice.nanos());
  }

  /** Undoes the storing of the latest slice, for a reply that could not be made. */
  void freeStored() {
    run.values.free(storedIds);
  }

  Messages.Reply write(JobMessages.JobResult result) {
    try {
      Messages.Reply reply = new Messages.Answered(run.codec.encode(result));
      events.clear();
      return reply;
    } catch (CodecException e) {
      // This throws an error that names the culprit, if it is a key.
      keysByName.forEach((name, all) -> all.forEach(keys -> outline(name, keys.asList())));
      throw e;
    }
  }

  Outcome.Failure<?> portable(Outcome.Failure<?> failure) {
    // One that is only passing through, from an earlier task, already names its worker.
    String worker = failure.worker().isEmpty() ? run.host.name() : failure.worker();
    return new Outcome.Failure<>(failure.task(), failure.keys(), portable(failure.cause()), worker);
  }

  private static TaskContext portable(TaskContext call) {
    return new JobMessages.RemoteAttempt(call.task(), call.keys(), call.attempt());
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

  private boolean canTravel(Object value) {
    try {
      run.codec.encode(value);
      return true;
    } catch (CodecException e) {
      return false;
    }
  }

  /** Keeps a value if need be, and returns what the driver is to have of it. */
  private @Nullable Object store(Port port, Object handle, boolean mayCopy) {
    if (handle instanceof Handle.Absent absent) {
      return JobMessages.Absent.of(absent, this::portable);
    }
    Demand demand = demands.of(port);
    if (handle instanceof HeapValue large
        && large.summary() instanceof ValueSummary known
        && !(mayCopy && isCopied(demand, known))
        && Handle.filesOf(handle) == null) {
      return keep(port, handle, known, null);
    }
    Object value = Handle.peek(handle);
    if (JobMessages.isScalar(value)) {
      return value;
    } else if (value instanceof Keys keys) {
      keysByName.computeIfAbsent(port.name(), unused -> new ArrayList<>()).add(keys);
      return JobMessages.KeyList.of(keys);
    }
    Codec.Outline outline = outline(port.name(), value);
    ValueSummary summary;
    try {
      // Taken now, as a value that is lost can no longer be compared with its replacement.
      summary = ValueSummary.of(value, outline, demand);
    } catch (UncheckedIOException e) {
      throw ValueSender.cannotRead(port.name(), requireNonNull(e.getCause()));
    }
    boolean copied =
        mayCopy
            && isCopied(demand, summary)
            && outline.files().isEmpty()
            && outline.deferred().isEmpty();
    copiedBytes += copied ? summary.bytes() : 0;
    return keep(port, handle, summary, copied ? outline.bytes().toArray() : null);
  }

  private boolean isCopied(Demand demand, ValueSummary summary) {
    return demand.requested() && copiedBytes + summary.bytes() <= MOST_COPIED_BYTES;
  }

  private JobMessages.NewValue keep(
      Port port, Object handle, ValueSummary summary, byte @Nullable [] copy) {
    long id = run.nextId();
    storedIds.add(id);
    Handle.retain(handle);
    run.values.put(id, handle, port.name());
    return new JobMessages.NewValue(
        id, port.index(), summary, Handle.filesOf(handle) != null, copy);
  }

  private Codec.Outline outline(String name, @Nullable Object value) {
    try {
      return run.codec.outline(value);
    } catch (CodecException e) {
      throw ValueSender.cannotTravel(name, e);
    }
  }
}
