package dev.goose.internal.execute;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Outcome;
import dev.goose.annotations.Scratch;
import dev.goose.annotations.TaskContext;
import dev.goose.flow.Arguments;
import dev.goose.flow.Body;
import dev.goose.internal.flow.Policy;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.store.Handle;
import dev.goose.internal.store.PinnedInputs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One attempt at one call: what the code is given, and the files that it sees or makes. */
final class Attempt implements Arguments, TaskContext, Scratch {
  final Step step;

  /** Whether it has the heap to itself, since the attempt before ran out of memory. */
  boolean alone;

  PinnedInputs inputs = PinnedInputs.NONE;

  /** A time before the cache was given its result. */
  Instant storedSince = Instant.EPOCH;

  private final JobCursor job;
  private final int cell;
  private final int attempt;
  private final ScratchSpace space;
  private final @Nullable Object[] values;
  private final int size;
  private @Nullable List<Lease> visible;
  private double bytesWritten = Double.NaN;

  // Guarded by this, since a task may hand its context to threads of its own.
  private @Nullable List<ScratchFile> created;
  private boolean over;
  private volatile long gpuNanos;

  /** Takes over an array of handles, of which the code is given the first few. */
  Attempt(JobCursor job, Step step, @Nullable Object[] handles, int size, ScratchSpace space) {
    this.job = job;
    this.step = step;
    this.space = space;
    this.size = size;
    cell = job.cell();
    attempt = job.attempt();
    values = handles;
  }

  /**
   * Replaces handles by values, but for those that {@link #load} is to. Returns what the call is to
   * write if any is absent.
   */
  Handle.@Nullable Absent unwrap() {
    Handle.Absent found = null;
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Handle handle) {
        if (handle instanceof Handle.Absent absent) {
          found = found == null ? absent : found.orElse(absent);
        } else if (i < size && PinnedInputs.takes(handle)) {
          inputs = inputs == PinnedInputs.NONE ? new PinnedInputs() : inputs;
          inputs.add(handle);
        } else {
          values[i] = i < size ? Handle.valueOf(handle) : null;
          see(Handle.filesOf(handle));
        }
      }
    }
    return found;
  }

  /** Pins the large arguments, and reads back those that have been spilled. */
  void load() {
    if (inputs != PinnedInputs.NONE) {
      inputs.pin();
      for (int i = 0; i < size; i++) {
        if (values[i] instanceof Handle handle) {
          values[i] = Handle.peek(handle);
          see(Handle.filesOf(handle));
        }
      }
    }
  }

  /** Ends this attempt, and returns one like it that has the heap to itself. */
  Attempt repeatAlone() {
    end();
    Arrays.fill(values, null);
    Attempt again = new Attempt(job, step, size == 0 ? values : job.arguments(), size, space);
    again.alone = true;
    var unused = again.unwrap();
    return again;
  }

  void set(int position, @Nullable Object value) {
    values[position] = value;
  }

  List<@Nullable Object> values() {
    return Arrays.asList(values).subList(0, size);
  }

  /** Returns the handle of one of the step's writes, which keeps alive the files that it holds. */
  Object handle(@Nullable Object result, int write, PassContext context) {
    boolean plain = visible == null && !mayMakeFiles() && !(result instanceof Deferred);
    return plain ? Handle.of(result) : context.handleOf(step.writes().get(write), result, within());
  }

  /** Returns whether the code, or the cache on its behalf, may make files. */
  boolean mayMakeFiles() {
    Policy policy = step.policy();
    return policy.writesFiles() || policy.caching() != null;
  }

  /** Throws if a result holds the path of a scratch file, rather than the file. */
  void checkFiles(@Nullable Object result) {
    List<Lease> within = within();
    if (!within.isEmpty()) {
      space.leasesIn(result, within);
    }
  }

  /** Returns this attempt with other arguments, for code that runs on its behalf. */
  Attempt with(@Nullable Object[] arguments) {
    return new Attempt(job, step, arguments, arguments.length, space);
  }

  /** Returns the handles of a result and of each of its parts. */
  Object[] handles(@Nullable Object result, List<Body> parts, PassContext context)
      throws Throwable {
    if (result == null) {
      throw new NullPointerException("It returned null instead of a record of outputs");
    }
    @Nullable Object[] outputs = new Object[1 + parts.size()];
    outputs[0] = result;
    Arguments whole = with(new Object[] {result});
    for (int i = 0; i < parts.size(); i++) {
      outputs[i + 1] = parts.get(i).run(whole);
    }
    Object[] handles = new Object[outputs.length];
    Arrays.setAll(handles, i -> handle(outputs[i], i, context));
    return handles;
  }

  /** Returns the handle of a value that keeps alive every file among the arguments. */
  Object handleOfAllSeen(Object value) {
    return Handle.of(value, visible == null ? null : Lease.over(visible));
  }

  /** Takes the size of each file made, now that the code has returned. */
  void measureFiles() {
    bytesWritten = (double) files().stream().mapToLong(ScratchFile::measure).sum();
  }

  /** Returns the size of the files made, or NaN if the code never returned. */
  double bytesWritten() {
    return bytesWritten;
  }

  /** Ends the attempt, deleting the files that it made and did not return. */
  synchronized void end() {
    if (!over) {
      over = true;
      files().forEach(Lease::release);
    }
  }

  long gpuNanos() {
    return gpuNanos;
  }

  Outcome.Failure<?> failure(Throwable cause) {
    return new Outcome.Failure<>(task(), keys(), cause);
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"}) // As declared.
  public <T> T get(int position) {
    return (T) values[Objects.checkIndex(position, size)];
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public TaskContext context() {
    return this;
  }

  @Override
  public Scratch scratch() {
    if (!step.policy().writesFiles()) {
      throw new IllegalStateException("Declare writesFiles() on '" + task() + "' to use scratch()");
    }
    return this;
  }

  @Override
  public String task() {
    return step.name();
  }

  @Override
  public List<Object> keys() {
    return job.keys(step, cell);
  }

  @Override
  public int attempt() {
    return attempt;
  }

  @Override
  public synchronized void reportGpuTime(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("GPU time cannot be negative, but is " + time);
    }
    gpuNanos += time.toNanos();
  }

  @Override
  public synchronized DataFile create(String name) {
    if (over) {
      throw new IllegalStateException(
          "This attempt at '" + task() + "' is over, and can make no files");
    }
    if (created == null) {
      created = new ArrayList<>();
    }
    ScratchFile file = space.create(name, task(), keys());
    created.add(file);
    return file;
  }

  @Override
  public String toString() {
    return keys().isEmpty() ? task() : task() + keys();
  }

  /** Returns the leases of everything that the code could have put in its result. */
  private List<Lease> within() {
    List<Lease> within = new ArrayList<>(Objects.requireNonNullElse(visible, List.of()));
    within.addAll(files());
    return within;
  }

  private synchronized List<ScratchFile> files() {
    return created == null ? List.of() : List.copyOf(created);
  }

  private void see(@Nullable Lease lease) {
    if (lease != null) {
      if (visible == null) {
        visible = new ArrayList<>();
      }
      visible.add(lease);
    }
  }
}
