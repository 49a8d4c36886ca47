package dev.goose.internal.remote.worker;

import dev.goose.GooseException;
import dev.goose.annotations.Outcome;
import dev.goose.annotations.TaskContext;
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
import dev.goose.internal.remote.protocol.JobMessages.SliceResult;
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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One job on a worker: it fetches the inputs, waits for a slot if it computes, has the slices run,
 * and replies with what they wrote. The driver has already taken any permit that they need. In a
 * gang, a slice may also wait for values from other jobs, and send them its own.
 */
final class JobExecution implements RunnerHost {
  /** How many times longer than expected a batch may take before the rest is handed back. */
  private static final int OVERRUN = 4;

  final CompletableFuture<Void> ended = new CompletableFuture<>();

  private final WorkerRun run;
  private final WorkerPass pass;
  private final long id;
  private final JobMessages.Job job;
  private final @Nullable LaneExchange exchange;
  private final ResultWriter writer;
  private final PassStatus status;
  private final Interruptible work = new Interruptible();
  private final AtomicBoolean hasSlot = new AtomicBoolean();
  private final long start = System.nanoTime();

  /** A handle for each of the job's sources, on which this has a hold. */
  private final List<Object> sources = new ArrayList<>();

  /** The results that no reply has carried. */
  private final List<SliceResult> results = new ArrayList<>();

  private final List<JobMessages.Abandoned> abandoned = new ArrayList<>();
  private volatile @Nullable RunningSlice running;
  private long fetchNanos;
  private long fetchedBytes;
  private double writtenBytes = Double.NaN;
  private boolean reclaimed;
  private boolean unmovable;

  private record RunningSlice(JobCursor calls, Batch batch, long startNanos) {}

  JobExecution(WorkerRun run, WorkerPass pass, Messages.RunJob request) {
    id = request.id();
    this.run = run;
    this.pass = pass;
    try {
      job = (JobMessages.Job) Objects.requireNonNull(run.codec.decode(request.job()));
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
        new PassStatus(
            step -> !pass.description.critical().get(step.index()),
            pass.description.options().keepGoing(),
            writer::addEvent);
    JobMessages.Gang gang = job.gang();
    exchange =
        gang == null
            ? null
            : new LaneExchange(
                run, new Messages.JobId(request.pass(), id), gang, pass::isCancelled);
  }

  Messages.Reply run(List<Messages.PackedValue> attached) {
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
      if (job.takesSlot()) {
        work.run(run.context.loader(), this::awaitSlot);
      }
      TaskOutput.capture(run, this::attempt, this::runSlices);
      return replyOf(results);
    } finally {
      returnSlot();
      pass.remove(id);
      if (exchange != null) {
        exchange.close();
      }
      sources.forEach(Handle::release);
      ended.complete(null);
    }
  }

  /** Replies with what has been made so far, and ends the job with the call that it is making. */
  Messages.@Nullable Reply reclaim(long messageNanos) {
    RunningSlice slice = running;
    return slice == null
        ? null
        : slice.batch().whileInCall(() -> reclaimWhilePaused(slice, messageNanos));
  }

  void cancel() {
    status.end(new PassStatus.Cancelled());
    work.interrupt();
    if (exchange != null) {
      exchange.cancel();
    }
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
    if (step.policy().needs().limit() > 0) {
      abandoned.add(new JobMessages.Abandoned(step.index(), run.watch(attempt)));
    }
  }

  @Override
  public Outcome.Failure<?> asValue(Outcome.Failure<?> failure) {
    return writer.portable(failure);
  }

  private @Nullable TaskContext attempt() {
    RunningSlice slice = running;
    return slice == null ? null : slice.batch().attempt();
  }

  /** A lane soon gives up on a slot that another driver has, since its whole gang waits for it. */
  private void awaitSlot() {
    JobMessages.Gang gang = job.gang();
    long patience = gang == null ? Long.MAX_VALUE : gang.patienceNanos();
    try {
      hasSlot.set(run.host.slots().tryAcquire(patience, TimeUnit.NANOSECONDS));
    } catch (InterruptedException e) {
      status.end(new PassStatus.Cancelled());
    }
  }

  /** Runs each slice as far as it will go. A gang's job stops at one that does not finish. */
  private void runSlices() {
    long began = System.nanoTime();
    boolean mayRun = !job.takesSlot() || hasSlot.get();
    for (JobMessages.SliceCalls slice : job.slices()) {
      boolean goesOn = mayRun && !status.hasEnded() && awaitForwarded(slice) && runSlice(slice);
      if (!goesOn && exchange != null) {
        exchange.stopGang();
      }
      if (!goesOn || (System.nanoTime() - began) / OVERRUN > job.expectedNanos()) {
        return;
      }
    }
  }

  private boolean awaitForwarded(JobMessages.SliceCalls slice) {
    for (Object input : slice.inputs()) {
      if (input instanceof JobMessages.Forwarded sent
          && !Objects.requireNonNull(exchange).await(sent.key())) {
        return false;
      }
    }
    return true;
  }

  /** Runs a slice, and returns whether the job can go on. */
  private boolean runSlice(JobMessages.SliceCalls slice) {
    JobCursor calls = slice.slice().open(run.program, handlesOf(slice.inputs()));
    try {
      Batch batch = new Batch(List.of(calls));
      running = new RunningSlice(calls, batch, System.nanoTime());
      work.run(run.context.loader(), () -> pass.context.run(batch, Long.MAX_VALUE, this));
      SliceResult result = writer.store(calls);
      results.add(result);
      return !reclaimed
          && (exchange == null || (calls.isDone() && exchange.send(slice.destinations(), result)));
    } finally {
      calls.unload();
    }
  }

  private Messages.@Nullable Reply reclaimWhilePaused(RunningSlice slice, long messageNanos) {
    JobCursor calls = slice.calls();
    boolean frees =
        exchange != null
            || job.slices().size() > 1
            || calls.isWorthSplitting(System.nanoTime() - slice.startNanos(), messageNanos);
    if (unmovable || reclaimed || !frees) {
      return null;
    }
    Messages.Reply soFar;
    try {
      List<SliceResult> begun = new ArrayList<>(results);
      begun.add(writer.store(calls));
      soFar = replyOf(begun);
    } catch (GooseException | CodecException e) {
      // A value that cannot travel may yet be used up inside its job.
      writer.freeStored();
      unmovable = true;
      return null;
    }
    if (exchange != null) {
      exchange.stopGang();
      exchange.close();
    }
    results.clear();
    calls.keepOnlyNextCall();
    reclaimed = true;
    return soFar;
  }

  private Messages.Reply replyOf(List<SliceResult> begun) {
    return writer.write(
        new JobMessages.JobResult(
            begun,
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
      Object handle = handleOf(input);
      Handle.retain(handle);
      handles.add(handle);
    }
    return handles;
  }

  private Object handleOf(@Nullable Object input) {
    if (input instanceof JobMessages.SourceRef ref) {
      return sources.get(ref.source());
    } else if (input instanceof JobMessages.Forwarded sent) {
      return Objects.requireNonNull(Objects.requireNonNull(exchange).handleOf(sent.key()));
    }
    return input instanceof JobMessages.Absent absent ? absent.toHandle() : Handle.of(input);
  }
}
