package dev.goose.internal.remote.worker;

import dev.goose.GooseException;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.execute.Batch;
import dev.goose.internal.execute.Interruptible;
import dev.goose.internal.execute.RunnerHost;
import dev.goose.internal.execute.Timeouts;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Step;
import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.JobMessages.GatheredCells;
import dev.goose.internal.remote.protocol.JobMessages.Source;
import dev.goose.internal.remote.protocol.JobMessages.Stored;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.PassDescription;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import dev.goose.internal.store.ValueStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One job on a worker: it fetches the inputs, waits for a slot, has the slices run, and replies
 * with what they wrote. The driver has already taken any permit that they need.
 */
final class JobExecution implements RunnerHost {
  final CompletableFuture<Void> ended = new CompletableFuture<>();

  private final WorkerRun run;
  private final WorkerPass pass;
  private final JobMessages.Job job;
  private final ResultWriter writer;
  private final PassStatus status;
  private final Interruptible work = new Interruptible();
  private final AtomicBoolean hasSlot = new AtomicBoolean();
  private final long start = System.nanoTime();

  /** A handle for each of the job's sources, on which this has a hold. */
  private final List<Object> sources = new ArrayList<>();

  private final List<JobCursor> slices = new ArrayList<>();
  private final List<JobMessages.Abandoned> abandoned = new ArrayList<>();
  private volatile Batch batch = new Batch(List.of());
  private long fetchNanos;
  private long fetchedBytes;
  private double writtenBytes = Double.NaN;
  private boolean reclaimed;
  private boolean unmovable;

  JobExecution(WorkerRun run, WorkerPass pass, byte[] encoded) {
    this.run = run;
    this.pass = pass;
    try {
      job = (JobMessages.Job) Objects.requireNonNull(run.codec.decode(encoded));
    } catch (CodecException e) {
      throw new GooseException(
          "Worker '%s' could not read a job's keys: %s".formatted(run.host.name(), e.getMessage()),
          e);
    }
    // A table that is computed again must be summarised as it was the first time.
    PassDescription original = job.original();
    writer =
        new ResultWriter(
            run, original == null ? pass.context.demands() : original.demands(run.program));
    status =
        new PassStatus(step -> !pass.description.critical().get(step.index()), writer::addEvent);
  }

  Messages.Reply run(long id, List<Messages.PackedValue> attached) {
    List<Stored> stored = new ArrayList<>();
    for (Source source : job.sources()) {
      if (source instanceof Stored one) {
        stored.add(one);
      }
    }
    pass.add(id, this);
    try {
      fetchedBytes = run.fetch(stored, attached, pass::isCancelled);
      fetchNanos = System.nanoTime() - start;
      if (!job.sources().stream().allMatch(this::hold)) {
        return new Messages.Declined(
            stored.stream()
                .map(Stored::id)
                .filter(value -> !pass.isCancelled() && !run.values.has(value))
                .toList());
      }
      for (JobMessages.SliceCalls calls : job.slices()) {
        slices.add(calls.slice().open(run.program, handlesOf(calls.inputs())));
      }
      batch = new Batch(slices);
      TaskOutput.capture(run, batch, () -> work.run(run.context.loader(), this::runInSlot));
      return replyOf(batch.kept(slices));
    } finally {
      pass.remove(id);
      slices.forEach(JobCursor::unload);
      sources.forEach(Handle::release);
      ended.complete(null);
    }
  }

  /** Replies with what has been made so far, and ends the job with the call that it is making. */
  Messages.@Nullable Reply reclaim() {
    return batch.whileInCall(this::reclaimWhilePaused);
  }

  void cancel() {
    status.end(new PassStatus.Cancelled());
    work.interrupt();
  }

  void returnSlot() {
    if (hasSlot.getAndSet(false)) {
      run.host.slots().release();
    }
  }

  @Override
  public PassStatus status() {
    return status;
  }

  @Override
  public Consumer<RunEvent> events() {
    return writer::addEvent;
  }

  @Override
  public Timeouts timeouts() {
    return run.host.timeouts();
  }

  /** An attempt that has not stopped keeps the job's permit, so later calls must ask the driver. */
  @Override
  public boolean acquire(int position) {
    return abandoned.isEmpty();
  }

  @Override
  public void release(int position, double bytesWritten) {
    writtenBytes = bytesWritten;
  }

  @Override
  public void abandoned(Step step, CompletableFuture<?> attempt) {
    if (step.policy().needs().maxConcurrent() > 0) {
      abandoned.add(new JobMessages.Abandoned(step.index(), run.watch(attempt)));
    }
  }

  private void runInSlot() {
    try {
      run.host.slots().acquire();
      hasSlot.set(true);
      pass.context.run(batch, job.expectedNanos(), this);
    } catch (InterruptedException e) {
      status.end(new PassStatus.Cancelled());
    } finally {
      returnSlot();
    }
  }

  private Messages.@Nullable Reply reclaimWhilePaused() {
    if (unmovable || !batch.hasMovableCalls()) {
      return null;
    }
    Messages.Reply soFar;
    try {
      soFar = replyOf(slices.subList(0, batch.position() + 1));
    } catch (GooseException | CodecException e) {
      // A value that cannot travel may yet be used up inside its job.
      writer.freeStored();
      unmovable = true;
      return null;
    }
    batch.keepOnlyCurrent();
    slices.get(batch.position()).keepOnlyNextCall();
    reclaimed = true;
    return soFar;
  }

  private Messages.Reply replyOf(List<JobCursor> begun) {
    List<JobMessages.SliceResult> results = begun.stream().map(writer::store).toList();
    return writer.write(
        new JobMessages.JobResult(
            results,
            reclaimed,
            status.ending() instanceof PassStatus.TaskFailed failed
                ? writer.portable(failed.failure())
                : null,
            writer.events,
            abandoned,
            new JobMessages.Timing(System.nanoTime() - start, fetchNanos, fetchedBytes),
            writtenBytes,
            run.host.diskBytes().getAsLong()));
  }

  /** Takes a hold on the next source, and returns whether it is to be had. */
  private boolean hold(Source source) {
    Object handle =
        source instanceof Stored stored ? retain(stored.id()) : build((GatheredCells) source);
    return handle != null && sources.add(handle);
  }

  private @Nullable Object retain(long id) {
    ValueStore.Entry entry = run.values.retain(id);
    return entry == null ? null : entry.handle();
  }

  private @Nullable Object build(GatheredCells gather) {
    Long id = gather.id();
    if (id == null) {
      return gathered(gather);
    } else if (!run.values.has(id)) {
      run.values.put(id, gathered(gather), "a gather");
    }
    return retain(id);
  }

  private Gathered gathered(GatheredCells gather) {
    List<Keys> axes = gather.axes().stream().map(JobMessages.KeyList::toKeys).toList();
    return Gathered.of(axes, handlesOf(gather.cells()).toArray(), gather.outcomes());
  }

  /** Returns the handles of some inputs, with a hold on each for the caller. */
  private List<Object> handlesOf(List<@Nullable Object> inputs) {
    List<Object> handles = new ArrayList<>(inputs.size());
    for (Object input : inputs) {
      if (input instanceof JobMessages.SourceRef ref) {
        Handle.retain(sources.get(ref.source()));
        handles.add(sources.get(ref.source()));
      } else {
        handles.add(
            input instanceof JobMessages.Failed failed
                ? new Handle.Failed(failed.failure())
                : Handle.of(input));
      }
    }
    return handles;
  }
}
