package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.program.Operation;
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
import dev.goose.spi.JobDescription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends a worker a slice of each of some jobs, and can then move them on as far as it got. */
final class JobRequest {
  private static final Duration BETWEEN_ASKS = Duration.ofMillis(100);

  /** Some of a job's calls, and where in a gang their values go. */
  record Part(JobCursor calls, JobSlice slice, List<JobMessages.Destination> destinations) {
    static Part of(JobCursor calls, int count, List<JobMessages.Destination> destinations) {
      return new Part(calls, calls.slice(count), destinations);
    }

    List<Object> inputs() {
      return calls.inputsOf(slice);
    }
  }

  private final RemotePass remote;
  private final RemoteRun run;
  private final RemoteWorker worker;
  private final Program program;
  private final long id;
  private final boolean holdsCore;
  private final @Nullable PassDescription original;
  private final JobMessages.@Nullable Gang gang;
  private final JobInputs inputs;
  private final List<JobMessages.SliceCalls> slices = new ArrayList<>();
  private final AtomicBoolean usesCounted = new AtomicBoolean();
  private volatile List<Part> parts;
  private volatile boolean mayHaveRun;

  /** What the calls that the worker still has read. Null while a reclaim is changing that. */
  private volatile @Nullable List<Object> reads;

  // Guarded by this, which a reclaim holds from its request until it has acted on the reply.
  private boolean answered;
  private boolean reclaimed;

  /**
   * Describes a job's calls and what they read.
   *
   * @param original the pass that first made them, if they are being made again
   */
  JobRequest(
      RemoteJob job,
      List<Part> parts,
      @Nullable PassDescription original,
      JobMessages.@Nullable Gang gang) {
    this.parts = parts;
    this.original = original;
    this.gang = gang;
    remote = job.remote;
    worker = job.worker;
    id = job.id;
    holdsCore = job.holdsCore();
    run = remote.run;
    program = remote.pass.program();
    inputs = new JobInputs(remote, worker);
    List<Object> all = new ArrayList<>();
    for (Part part : parts) {
      List<Object> handles = part.inputs();
      all.addAll(handles);
      slices.add(
          new JobMessages.SliceCalls(part.slice(), inputs.refsOf(handles), part.destinations()));
    }
    reads = all;
  }

  /** Returns the handles that the worker's calls read, or null if that is not known just now. */
  @Nullable List<Object> reads() {
    return reads;
  }

  /** Returns the inputs of which no copy is left. */
  List<RemoteValue> lostInputs() {
    return inputs.remoteValues().stream().filter(value -> !value.isAvailable()).toList();
  }

  List<JobSlice> slices() {
    return parts.stream().map(Part::slice).toList();
  }

  /** Returns whether the worker was lost after it may have started. */
  boolean mayHaveRun() {
    return mayHaveRun;
  }

  /** Counts the loss of the worker against each job that it has calls of. */
  void countLoss() {
    parts.forEach(part -> remote.suspects.countLoss(part.calls(), worker, original != null));
  }

  /**
   * Sends the job.
   *
   * @param onEnd given the worker's result, or null if there is none
   * @return what completes once that has returned
   */
  CompletableFuture<?> send(Consumer<@Nullable JobResult> onEnd) {
    // Counted first, so that a recovery never swaps a value that is about to be read.
    inputs.remoteValues().forEach(value -> value.origin.uses.incrementAndGet());
    usesCounted.set(true);
    long start = System.nanoTime();
    byte[] job = encode();
    boolean wasAlive = worker.isAlive();
    return run.channel(worker)
        .runJob(
            remote,
            id,
            inputs.flowInputs,
            job,
            describe(),
            reply -> {
              mayHaveRun = reply == null && wasAlive;
              onEnd.accept(resultOf(reply, System.nanoTime() - start));
            });
  }

  /** Takes back the uses of its inputs that sending it counted, unless that is done. */
  void uncountUses() {
    if (usesCounted.getAndSet(false)) {
      inputs.remoteValues().forEach(value -> value.origin.uses.decrementAndGet());
    }
  }

  /**
   * Asks the worker to stop after the call that it is making, and returns whether it agreed.
   *
   * @param onReclaimed given the result so far, before the request can end
   */
  synchronized boolean reclaim(Consumer<JobResult> onReclaimed) {
    if (answered
        || !(worker.callIfThere(new Messages.Reclaim(remote.id, id, run.backend.messageNanos()))
            instanceof Messages.Answered reply)) {
      return false;
    }
    inputs.noteFetched(Set.of());
    reclaimed = true;
    reads = null; // The running call may read a value that this reply is the first to name.
    onReclaimed.accept(decode(reply));
    return true;
  }

  /**
   * Leaves it only the call that was being made at a reclaim, once its job has moved on to that.
   */
  void keepOnlyNextCallOf(int part) {
    parts = List.of(Part.of(parts.get(part).calls(), 1, List.of()));
    reads = parts.get(0).inputs();
  }

  /** Moves every job on as far as it got. */
  void advance(JobResult result) {
    for (int part = 0; part < result.slices().size(); part++) {
      advance(part, result.slices().get(part));
    }
  }

  /** Moves one job on as far as it got. */
  void advance(int index, SliceResult result) {
    Part part = parts.get(index);
    PassDescription firstRunIn = Objects.requireNonNullElse(original, remote.description);
    var recipe = new Lineage.Recipe(part.slice(), result.stop().calls(), part.inputs(), firstRunIn);
    Lineage lineage = new Lineage(recipe);
    if (!result.stop().observations().isEmpty()) {
      lineage.uses.incrementAndGet(); // Keys are about to rest on what it wrote.
    }
    if (gang != null) {
      // Each member counts its own, since some are discarded and some inputs are made on the way.
      recipe.forEachInput(value -> value.origin.uses.incrementAndGet());
    }
    List<Object> handles = new ArrayList<>(result.registers().length);
    for (int register : result.registers()) {
      handles.add(handleOf(result.written().get(handles.size()), register, lineage));
    }
    remote.time(part.slice(), result);
    if (original == null) {
      remote.pass.countSettled(result.stop().settled());
      if (!lineage.outputs.isEmpty()) {
        run.lineageLimit.add(lineage, recipe);
      }
    }
    part.calls().follow(result.stop(), result.registers(), handles, result.nanos());
  }

  private synchronized @Nullable JobResult resultOf(Messages.@Nullable Reply reply, long nanos) {
    answered = true;
    if (!(reply instanceof Messages.Answered finished)) {
      if (!reclaimed) {
        uncountUses();
      }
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
      run.backend.measure(slices.size() == 1 ? nanos : -1, result.timing());
      inputs.noteFetched(Set.of());
    }
    for (JobMessages.Abandoned attempt : result.abandoned()) {
      CompletableFuture<?> ended = run.backend.threads.submit(() -> awaitEnd(attempt));
      remote.pass.run().abandoned().add(program.steps().get(attempt.step()), ended);
    }
    return result;
  }

  private void awaitEnd(JobMessages.Abandoned attempt) {
    while (Boolean.TRUE.equals(worker.callIfThere(new Messages.IsRunning(run.id, attempt.id())))) {
      Waiting.pause(BETWEEN_ASKS);
    }
  }

  private Object handleOf(@Nullable Object written, int register, Lineage origin) {
    if (written instanceof JobMessages.NewValue stored) {
      RemoteValue value =
          new RemoteValue(run, program.ports().get(stored.port()), origin, stored, worker);
      origin.outputs.add(new Lineage.Output(register, value));
      return value;
    }
    origin.uses.incrementAndGet(); // The driver has this one, and may already have acted on it.
    if (written instanceof JobMessages.Absent absent) {
      return absent.toHandle();
    }
    return written instanceof JobMessages.KeyList keys ? keys.toKeys() : Handle.of(written);
  }

  private JobDescription describe() {
    Set<Step> tasks = new LinkedHashSet<>();
    int calls = 0;
    for (JobSlice slice : slices()) {
      for (int call = 0; call < slice.size(); call++) {
        Step step = slice.stepOf(program, call);
        if (step.operation() instanceof Operation.Call) {
          tasks.add(step);
          calls++;
        }
      }
    }
    int cpus = holdsCore ? 1 : 0;
    int gpus = 0;
    for (Step task : tasks) {
      cpus = Math.max(cpus, task.policy().needs().cpus());
      gpus = Math.max(gpus, task.policy().needs().gpus());
    }
    return new JobDescription(
        tasks.stream().map(Step::name).distinct().toList(), calls, cpus, gpus);
  }

  private byte[] encode() {
    long expected = gang == null ? remote.pass.scheduler().batchNanos() : Long.MAX_VALUE;
    try {
      return run.codec.encode(
          new JobMessages.Job(inputs.locate(), slices, expected, holdsCore, original, gang));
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
      var result = (JobResult) Objects.requireNonNull(run.codec.decode(reply.result()));
      worker.diskBytes = result.diskBytes();
      return result;
    } catch (CodecException e) {
      throw new GooseException(
          "Could not read what worker '%s' sent back for '%s': %s"
              .formatted(worker, parts.get(0).calls().step(), e.getMessage()),
          e);
    }
  }
}
