package dev.goose.ignite;

import dev.goose.annotations.Outcome;
import dev.goose.annotations.TaskContext;
import dev.goose.codec.Codec;
import dev.goose.codec.CodecException;
import dev.goose.execute.Outpost;
import dev.goose.ignite.Messages.Ref;
import dev.goose.program.Keys;
import dev.goose.program.Port;
import dev.goose.report.RunListener;
import dev.goose.schedule.Calls;
import dev.goose.schedule.Gathered;
import dev.goose.schedule.Handle;
import dev.goose.schedule.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One batch on a worker: it fetches the inputs, has the slices run, and stores what they wrote. */
final class Shift implements RunListener {
  private final WorkerRun run;
  private final Outpost pass;
  private final List<Messages.Event> events = new ArrayList<>();
  private final long start = System.nanoTime();
  private long fetchedBytes;

  Shift(WorkerRun run, Outpost pass) {
    this.run = run;
    this.pass = pass;
  }

  byte[] run(byte[] request) {
    Messages.Batch batch = (Messages.Batch) Objects.requireNonNull(run.codec.decode(request));
    List<Messages.Stored> stored = new ArrayList<>();
    batch.orders().forEach(order -> order.inputs().forEach(ref -> collect(ref, stored)));
    List<Long> missing = run.bring(stored, bytes -> fetchedBytes += bytes);
    if (!missing.isEmpty()) {
      return run.codec.encode(new Messages.Unreachable(missing));
    }
    long fetchNanos = System.nanoTime() - start;
    List<Calls> slices = new ArrayList<>();
    for (Messages.Order order : batch.orders()) {
      slices.add(
          order.slice().open(run.program, order.inputs().stream().map(this::handleOf).toList()));
    }
    try {
      Outpost.Turn turn = pass.run(slices, batch.expectedNanos(), this);
      List<Messages.Result> results = slices.stream().map(this::resultOf).toList();
      Verdict verdict = turn.verdict();
      return run.codec.encode(
          new Messages.Done(
              results,
              verdict.tolerated().stream().<Outcome.Failure<?>>map(this::portable).toList(),
              verdict.ending() instanceof Verdict.TaskFailed failed
                  ? portable(failed.failure())
                  : null,
              events,
              System.nanoTime() - start,
              fetchedBytes,
              fetchNanos,
              turn.writtenBytes(),
              run.site.diskBytes().getAsLong()));
    } finally {
      slices.forEach(Calls::unload);
    }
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

  private static void collect(Ref ref, List<Messages.Stored> found) {
    if (ref instanceof Messages.Stored stored) {
      found.add(stored);
    } else if (ref instanceof Messages.Bundle bundle) {
      bundle.cells().forEach(cell -> collect(cell, found));
    }
  }

  private Object handleOf(Ref ref) {
    if (ref instanceof Messages.Stored stored) {
      return Objects.requireNonNull(
          run.depot.take(stored.id()), "an input was freed before its reader ran");
    } else if (ref instanceof Messages.Failed failed) {
      return new Handle.Failed(failed.failure());
    } else if (ref instanceof Messages.Bundle bundle) {
      List<Keys> axes = bundle.axes().stream().map(axis -> Keys.of("keys", axis.keys())).toList();
      return Gathered.of(
          axes, bundle.cells().stream().map(this::handleOf).toArray(), bundle.outcomes());
    }
    return Handle.of(((Messages.Inline) ref).value());
  }

  private Messages.Result resultOf(Calls slice) {
    Map<Integer, Ref> written = new HashMap<>();
    slice.forEachWritten((register, port, handle) -> written.put(register, store(port, handle)));
    return new Messages.Result(slice.stop(), written, slice.nanos());
  }

  private Ref store(Port port, Object handle) {
    if (handle instanceof Handle.Failed failed) {
      return new Messages.Failed(portable(failed.failure()));
    }
    Object value = Handle.valueOf(handle);
    if (value == null) {
      return new Messages.Inline(null);
    } else if (value instanceof Keys keys) {
      return new Messages.KeyList(keys.asList());
    }
    try {
      // Taken now, as a value that is lost can no longer be compared with its replacement.
      Codec.Digest digest = run.codec.digest(value);
      long id = run.nextId();
      Handle.retain(handle);
      run.depot.put(id, handle, port.name());
      return new Messages.Made(id, port.index(), digest, Handle.leaseOf(handle) != null);
    } catch (CodecException e) {
      throw Depot.cannotTravel(port.name(), e);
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
