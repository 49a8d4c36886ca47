package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.JobMessages.JobResult;
import dev.goose.internal.remote.protocol.JobMessages.SliceResult;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.PassDescription;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.store.Handle;
import dev.goose.spi.NodeLostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends a worker a slice of each of some jobs, which then move on as far as it got. */
final class JobRequest {
  private static final Duration BETWEEN_ASKS = Duration.ofMillis(100);

  private record Part(JobCursor calls, JobSlice slice, List<Object> inputs) {
    static Part of(JobCursor calls, int count) {
      JobSlice slice = calls.slice(count);
      return new Part(calls, slice, calls.inputsOf(slice));
    }
  }

  private final RemotePass remote;
  private final RemoteRun run;
  private final RemoteWorker worker;
  private final Program program;
  private final @Nullable PassDescription original;
  private final JobInputs inputs;
  private final List<Part> parts = new ArrayList<>();
  private final List<JobMessages.SliceCalls> slices = new ArrayList<>();
  private final long id;
  private boolean mayHaveRun;

  // Guarded by this, which a reclaim holds from its request until it has acted on the reply.
  private boolean answered;
  private boolean reclaimed;
  private final List<RemoteValue> beingRead = new ArrayList<>();

  JobRequest(
      RemotePass remote,
      RemoteWorker worker,
      CallSelection selection,
      @Nullable PassDescription original) {
    this.remote = remote;
    this.worker = worker;
    this.original = original;
    run = remote.run;
    program = remote.pass.program();
    id = run.nextId();
    inputs = new JobInputs(remote, worker);
    for (CallSelection.NextCalls next : selection.selected) {
      Part part = Part.of(next.calls(), next.count());
      parts.add(part);
      slices.add(new JobMessages.SliceCalls(part.slice(), inputs.refsOf(part.inputs())));
    }
    beingRead.addAll(inputs.remoteValues());
  }

  /** Returns the inputs of which no copy is left. */
  List<RemoteValue> lostInputs() {
    return inputs.remoteValues().stream().filter(value -> !value.isAvailable()).toList();
  }

  List<JobSlice> slices() {
    return parts.stream().map(Part::slice).toList();
  }

  /** Returns the jobs that it has calls of, which after a reclaim is only the running one. */
  List<JobCursor> jobs() {
    return parts.stream().map(Part::calls).toList();
  }

  /** Returns whether the worker was lost after it may have started. */
  boolean mayHaveRun() {
    return mayHaveRun;
  }

  /** Sends the job, and returns the worker's result, or null if the calls did not move. */
  @Nullable JobResult run() {
    // Counted first, so that a recovery never swaps a value that is about to be read.
    inputs.remoteValues().forEach(value -> value.origin.uses.incrementAndGet());
    long start = System.nanoTime();
    byte[] job = encode();
    boolean wasAlive = worker.isAlive();
    Messages.Reply reply = null;
    try {
      reply = run.channel(worker).runJob(remote, id, inputs.flowInputs, job);
    } catch (NodeLostException e) {
      mayHaveRun = wasAlive;
    }
    return accept(reply, System.nanoTime() - start);
  }

  /**
   * Asks the worker to stop after the call that it is making, and returns whether it agreed. If so,
   * the jobs move on to that call, which is then all that this request has.
   *
   * @param onReclaimed given the result so far, before the request can end
   */
  synchronized boolean reclaim(Consumer<JobResult> onReclaimed) {
    if (answered
        || !(worker.callIfThere(new Messages.Reclaim(remote.id, id))
            instanceof Messages.Answered reply)) {
      return false;
    }
    JobResult soFar = decode(reply);
    inputs.noteFetched(Set.of());
    advance(soFar);
    Part running = Part.of(parts.get(soFar.slices().size() - 1).calls(), 1);
    // What the finished calls read stays counted as used.
    beingRead.clear();
    running.inputs().forEach(input -> RemoteValue.forEachIn(input, beingRead::add));
    beingRead.forEach(value -> value.origin.uses.incrementAndGet());
    parts.clear();
    parts.add(running);
    reclaimed = true;
    onReclaimed.accept(soFar);
    return true;
  }

  private synchronized @Nullable JobResult accept(Messages.@Nullable Reply reply, long nanos) {
    answered = true;
    if (!(reply instanceof Messages.Answered finished)) {
      beingRead.forEach(value -> value.origin.uses.decrementAndGet());
      if (reply instanceof Messages.Declined declined) {
        inputs.noteDeclined(Set.copyOf(declined.missing()));
      }
      return null;
    }
    JobResult result = decode(finished);
    if (result.afterReclaim() != reclaimed) {
      mayHaveRun = true; // The worker was lost between its two replies.
      return null;
    } else if (!reclaimed) {
      run.backend.measure(nanos, result.timing());
      inputs.noteFetched(Set.of());
    }
    for (int i = 0; i < parts.size(); i++) {
      remote.time(parts.get(i).slice(), result.slices().get(i));
    }
    advance(result);
    return result;
  }

  private void advance(JobResult result) {
    worker.diskBytes = result.diskBytes();
    for (int i = 0; i < result.slices().size(); i++) {
      advance(parts.get(i), result.slices().get(i));
    }
    for (JobMessages.Abandoned attempt : result.abandoned()) {
      CompletableFuture<?> ended = run.backend.threads.submit(() -> awaitEnd(attempt));
      remote.pass.run().abandoned().add(program.steps().get(attempt.step()), ended);
    }
  }

  private void awaitEnd(JobMessages.Abandoned attempt) {
    while (Boolean.TRUE.equals(worker.callIfThere(new Messages.IsRunning(run.id, attempt.id())))) {
      Waiting.pause(BETWEEN_ASKS);
    }
  }

  private void advance(Part part, SliceResult result) {
    PassDescription firstRunIn = Objects.requireNonNullElse(original, remote.description);
    Lineage lineage = new Lineage(part.slice(), result.stop().calls(), part.inputs(), firstRunIn);
    if (!result.stop().observations().isEmpty()) {
      lineage.uses.incrementAndGet(); // Keys are about to rest on what it wrote.
    }
    List<Object> handles = new ArrayList<>(result.registers().length);
    for (int register : result.registers()) {
      handles.add(handleOf(result.written().get(handles.size()), register, lineage));
    }
    part.calls().follow(result.stop(), result.registers(), handles, result.nanos());
  }

  private Object handleOf(@Nullable Object written, int register, Lineage origin) {
    if (written instanceof JobMessages.NewValue stored) {
      RemoteValue value =
          new RemoteValue(run, program.ports().get(stored.port()), origin, stored, worker);
      origin.outputs.add(new Lineage.Output(register, value));
      return value;
    }
    origin.uses.incrementAndGet(); // The driver has this one, and may already have acted on it.
    if (written instanceof JobMessages.Failed failed) {
      return new Handle.Failed(failed.failure());
    }
    return written instanceof JobMessages.KeyList keys ? keys.toKeys() : Handle.of(written);
  }

  private byte[] encode() {
    long expected = remote.pass.scheduler().batchNanos();
    try {
      return run.codec.encode(new JobMessages.Job(inputs.locate(), slices, expected, original));
    } catch (CodecException e) {
      slices().forEach(this::checkKeys);
      throw new GooseException(
          "The inputs of '%s' cannot travel between machines: %s"
              .formatted(parts.get(0).calls().step(), e.getMessage()),
          e);
    }
  }

  private void checkKeys(JobSlice slice) {
    for (int call = 0; call < slice.size(); call++) {
      Step step = slice.stepOf(program, call);
      try {
        run.codec.encode(slice.keysOf(step, call));
      } catch (CodecException e) {
        throw new GooseException(
            "A key of '%s' cannot travel between machines: %s".formatted(step, e.getMessage()), e);
      }
    }
  }

  private JobResult decode(Messages.Answered reply) {
    try {
      return (JobResult) Objects.requireNonNull(run.codec.decode(reply.result()));
    } catch (CodecException e) {
      throw new GooseException(
          "Could not read what worker '%s' sent back for '%s': %s"
              .formatted(worker, parts.get(0).calls().step(), e.getMessage()),
          e);
    }
  }
}
