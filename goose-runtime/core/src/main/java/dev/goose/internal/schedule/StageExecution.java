package dev.goose.internal.schedule;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.stage.IntRows;
import dev.goose.internal.stage.Schedule;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A schedule at work on a grid. It carries values between the grid's slots and its jobs. */
final class StageExecution {

  /** How far a stage may run ahead of values that its later jobs wait for. */
  static final long MOST_IDLE_BYTES = 32_000_000;

  /** About how many calls of waiting jobs are split at a time, which takes under a millisecond. */
  private static final int MOST_WAITING_CALLS_SPLIT = 2_000;

  /** Takes one of a job's registers, and the slot that its value comes from or goes to. */
  interface SlotVisitor {
    void accept(int register, Grid grid, int slot);
  }

  private static final AtomicLong SERIALS = new AtomicLong();

  /** Orders it among the stages of its rank, which are the parts of its jobs that were split. */
  final long serial = SERIALS.getAndIncrement();

  final Schedule schedule;
  final Grid grid;

  /** Its place among the pass's stages, where the lowest goes first. */
  final long rank;

  /** The time that its finished jobs took, or NaN once one has been split. */
  double nanos;

  private final StageTemplate template;

  private final Slots slots;
  private final @Nullable CacheActions actions;
  private final Consumer<ScheduledJob> onReady;
  private final JobTimes times;
  private final @Nullable ScheduledJob[] unfinished;
  private final List<ScheduledJob> heldBack = new ArrayList<>();

  /** The stages that have taken over from jobs that were split, and have not finished. */
  private final Set<StageExecution> splits = new HashSet<>();

  private Runnable onFinished = () -> {};
  private int firstUnfinished;
  private int nextToSplit;
  private long idleBytes;

  StageExecution(
      StageTemplate template,
      Schedule schedule,
      Grid grid,
      long rank,
      Slots slots,
      JobTimes times,
      @Nullable CacheActions actions,
      Consumer<ScheduledJob> onReady) {
    this.template = template;
    this.actions = actions;
    this.schedule = schedule;
    this.grid = grid;
    this.rank = rank;
    this.slots = slots;
    this.times = times;
    this.onReady = onReady;
    unfinished = new ScheduledJob[schedule.jobs()];
  }

  /** Makes the jobs, each waiting for the jobs and the other stages' values that it reads. */
  void start(Runnable onFinished) {
    this.onFinished = onFinished;
    grid.enter(unfinished.length);
    IntRows outer = schedule.outerImports;
    for (int index = 0; index < unfinished.length; index++) {
      ScheduledJob job = new ScheduledJob(this, index);
      unfinished[index] = job;
      job.parentsLeft = schedule.links.parents().count(index);
      job.missing += job.parentsLeft;
      for (int at = outer.start(index); at < outer.end(index); at += Schedule.IMPORT) {
        Port port = schedule.program.ports().get(outer.get(at + 1));
        Grid holder = grid.holderOf(port.space());
        slots.await(holder, holder.slot(port, grid.cellIn(port.space(), outer.get(at + 2))), job);
      }
      slots.countDown(job);
    }
  }

  void enqueue(ScheduledJob job) {
    onReady.accept(job);
  }

  void ready(ScheduledJob job) {
    if (!job.inGang) {
      enqueue(job);
    }
    noLongerIdle(job.idleBytes);
  }

  /**
   * Parks a ready job that would start on new values while many lie idle, and returns whether it
   * did. Those wait for earlier waves, for jobs that have begun their keys, or for earlier keys.
   * None of those waits for this, unless it is the stage's first job or on a wide cycle.
   */
  boolean holdBack(ScheduledJob job) {
    return idleBytes > MOST_IDLE_BYTES
        && template.awaitedAlong().isEmpty()
        && !isAwaitedByAll(job)
        && job.startsAKey()
        && heldBack.add(job);
  }

  /** Moves a job's imports into its registers, so that it frees each straight after its use. */
  void load(ScheduledJob job) {
    JobCursor calls = job.preview == null ? cursorOf(job) : job.preview;
    job.preview = null;
    if (actions != null) {
      calls.actions = new CallActions.OfPass(actions, grid);
    }
    @Nullable Object[] registers = calls.registers;
    IntRows outer = schedule.outerImports;
    for (int at = outer.start(job.index); at < outer.end(job.index); at += Schedule.IMPORT) {
      Port port = schedule.program.ports().get(outer.get(at + 1));
      int cell = grid.cellIn(port.space(), outer.get(at + 2));
      registers[outer.get(at)] = slots.take(grid.holderOf(port.space()), port, cell);
    }
    IntRows inner = schedule.innerImports;
    for (int at = inner.start(job.index); at < inner.end(job.index); at += Schedule.IMPORT) {
      registers[inner.get(at)] = slots.take(grid, inner.get(at + 1), inner.get(at + 2));
    }
    job.calls = calls;
    dequeue(job);
  }

  /** Moves a finished job's exports into their slots. */
  void finish(ScheduledJob job) {
    JobCursor calls = job.calls();
    if (job.keptCell < 0) {
      IntRows exports = schedule.exports;
      for (int at = exports.start(job.index); at < exports.end(job.index); at += Schedule.EXPORT) {
        Object handle = Objects.requireNonNull(calls.registers[exports.get(at)]);
        slots.write(grid, exports.get(at + 1), exports.get(at + 2), handle, exports.get(at + 3));
      }
      times.note(job, calls.nanos());
      nanos += (double) calls.nanos();
      releaseReaders(job);
    } else {
      calls.forEachWritten(
          (register, port, handle) -> {
            calls.registers[register] = null;
            slots.write(grid, port.index(), grid.slot(port, job.keptCell), handle, 0);
          });
      calls.unload();
    }
    forget(job);
  }

  /** Leaves a job only the call that it is making, and returns how many jobs the rest make. */
  int split(ScheduledJob job) {
    JobSplit split = new JobSplit(job, job.calls());
    return startInstead(job, split, split.rest());
  }

  /**
   * Splits the next few jobs that wait for others, and returns how many more jobs there then are.
   * Each job is looked at once.
   */
  int splitWaiting() {
    int added = 0;
    for (int callsLeft = MOST_WAITING_CALLS_SPLIT;
        hasJobsToSplit() && callsLeft > 0;
        nextToSplit++) {
      ScheduledJob job = unfinished[nextToSplit];
      JobCursor calls = job == null || job.parentsLeft == 0 || job.inGang ? null : cursorOf(job);
      if (job != null && calls != null && calls.mostCalls() <= MOST_WAITING_CALLS_SPLIT) {
        callsLeft -= calls.mostCalls();
        JobSplit split = new JobSplit(job, calls);
        Schedule parts = split.rest();
        if (parts.jobs() > 1) {
          added += startInstead(job, split, parts) - 1;
          noLongerIdle(job.idleBytes);
          job.missing++; // The slots that it waited for still tell it, but it never becomes ready.
          forget(job);
        }
      }
    }
    return added;
  }

  /** Returns whether {@link #splitWaiting} has yet to look at some fused jobs. */
  boolean hasJobsToSplit() {
    // Jobs that wait for a carried value would still wait for it, in more pieces.
    return nextToSplit < unfinished.length
        && schedule.jobs() < schedule.calls()
        && !template.carriesOverKeys();
  }

  /** Visits the remaining calls of the jobs that wait for no value. */
  void forEachCallOfReadyJobs(JobCursor.CallVisitor visit) {
    for (int index = firstUnfinished; index < unfinished.length; index++) {
      ScheduledJob job = unfinished[index];
      if (job != null && job.missing == 0) {
        (job.isLoaded() ? job.calls() : cursorOf(job)).forEachRemaining(visit);
      }
    }
    splits.forEach(parts -> parts.forEachCallOfReadyJobs(visit));
  }

  void forEachImport(ScheduledJob job, SlotVisitor visit) {
    IntRows outer = schedule.outerImports;
    for (int at = outer.start(job.index); at < outer.end(job.index); at += Schedule.IMPORT) {
      Port port = schedule.program.ports().get(outer.get(at + 1));
      Grid holder = grid.holderOf(port.space());
      visit.accept(
          outer.get(at), holder, holder.slot(port, grid.cellIn(port.space(), outer.get(at + 2))));
    }
    IntRows inner = schedule.innerImports;
    for (int at = inner.start(job.index); at < inner.end(job.index); at += Schedule.IMPORT) {
      visit.accept(inner.get(at), grid, inner.get(at + 2));
    }
  }

  void forEachExport(ScheduledJob job, SlotVisitor visit) {
    IntRows exports = schedule.exports;
    for (int at = exports.start(job.index); at < exports.end(job.index); at += Schedule.EXPORT) {
      visit.accept(exports.get(at), grid, exports.get(at + 2));
    }
  }

  /** Visits the jobs that wait for one, as often as its end will count each of them down. */
  void forEachWaiter(ScheduledJob job, Consumer<ScheduledJob> visit) {
    Adjacency readers = schedule.links.children();
    for (int at = readers.start(job.index); at < readers.end(job.index); at++) {
      ScheduledJob reader = unfinished[readers.at(at)];
      if (reader != null) {
        visit.accept(reader);
      }
    }
    forEachExport(
        job,
        (register, holder, slot) -> {
          for (Grid.Waiter each = holder.waiters[slot]; each != null; each = each.next()) {
            if (each.reader() instanceof ScheduledJob reader) {
              visit.accept(reader);
            }
          }
        });
  }

  JobCursor cursorOf(ScheduledJob job) {
    IntRows code = schedule.code;
    return new JobCursor(
        schedule.program,
        schedule.guards.clauseSizes(),
        code.backing(),
        code.start(job.index),
        code.end(job.index),
        schedule.registers[job.index],
        1,
        grid);
  }

  private void forget(ScheduledJob job) {
    job.calls = null;
    dequeue(job);
    unfinished[job.index] = null;
    while (firstUnfinished < unfinished.length && unfinished[firstUnfinished] == null) {
      firstUnfinished++;
    }
    if (template.carriesOverKeys() && heldBack.stream().anyMatch(this::isAwaitedByAll)) {
      releaseHeldBack();
    }
    finishIfDone();
    grid.leave();
  }

  /** Starts the jobs that take over from one that is split, and returns how many they are. */
  private int startInstead(ScheduledJob job, JobSplit split, Schedule rest) {
    var parts = new StageExecution(template, rest, grid, rank, slots, times, actions, onReady);
    nanos = Double.NaN;
    splits.add(parts);
    parts.start(
        () -> {
          splits.remove(parts);
          finishIfDone();
        });
    split.handOver(slots);

    // Those that waited for the whole job now wait for the values that they read of it.
    Adjacency readers = schedule.links.children();
    IntRows inner = schedule.innerImports;
    for (int i = readers.start(job.index); i < readers.end(job.index); i++) {
      ScheduledJob reader = unfinished[readers.at(i)];
      if (reader == null) {
        continue; // It was split while it waited.
      }
      for (int at = inner.start(reader.index);
          at < inner.end(reader.index);
          at += Schedule.IMPORT) {
        if (split.exported.get(inner.get(at + 2))) {
          slots.waitFor(grid, inner.get(at + 2), reader);
        }
      }
    }
    releaseReaders(job);
    return rest.jobs();
  }

  private void releaseReaders(ScheduledJob job) {
    Adjacency readers = schedule.links.children();
    for (int at = readers.start(job.index); at < readers.end(job.index); at++) {
      ScheduledJob reader = unfinished[readers.at(at)];
      if (reader != null) {
        slots.countDown(reader);
        if (--reader.parentsLeft == 0 && reader.missing > 0) {
          countIdle(reader);
        } else if (reader.parentsLeft == 0 && (job.waits() || reader.waits())) {
          // The two do not compete for a core, so nothing else keeps the one from running ahead.
          reader.queuedBytes = bytesMadeFor(reader);
          idleBytes += reader.queuedBytes;
        } else if (reader.parentsLeft > 0 && template.carriesOverKeys() && job.startsAKey()) {
          countIdle(reader); // This has run ahead of the carried value.
        }
      }
    }
  }

  private void countIdle(ScheduledJob reader) {
    long bytes = bytesMadeFor(reader);
    idleBytes += bytes - reader.idleBytes;
    reader.idleBytes = bytes;
  }

  private boolean isAwaitedByAll(ScheduledJob job) {
    return job.index == firstUnfinished && template.carriesOverKeys();
  }

  private void releaseHeldBack() {
    heldBack.forEach(onReady);
    heldBack.clear();
  }

  private void dequeue(ScheduledJob job) {
    if (job.queuedBytes > 0) {
      noLongerIdle(job.queuedBytes);
      job.queuedBytes = 0;
    }
  }

  private void noLongerIdle(long bytes) {
    idleBytes -= bytes;
    if (!heldBack.isEmpty() && idleBytes <= MOST_IDLE_BYTES / 2) {
      releaseHeldBack();
    }
  }

  private void finishIfDone() {
    if (firstUnfinished == unfinished.length && splits.isEmpty()) {
      onFinished.run();
    }
  }

  /** Moves into their slots the values that an unfinished job has made, for a later pass to use. */
  void keepFinishedExports(ScheduledJob job) {
    IntRows exports = schedule.exports;
    for (int at = exports.start(job.index); at < exports.end(job.index); at += Schedule.EXPORT) {
      Object handle = job.calls().registers[exports.get(at)];
      if (job.calls().cursor() > exports.get(at + 4) && !(handle instanceof Handle.Failed)) {
        job.calls().registers[exports.get(at)] = null;
        grid.handles[exports.get(at + 2)] = handle;
      }
    }
  }

  int firstUnfinished() {
    return firstUnfinished;
  }

  /** Returns a job, unless it has finished. */
  @Nullable ScheduledJob job(int index) {
    return unfinished[index];
  }

  private long bytesMadeFor(ScheduledJob job) {
    IntRows inner = schedule.innerImports;
    long bytes = 0;
    for (int at = inner.start(job.index); at < inner.end(job.index); at += Schedule.IMPORT) {
      // An unknown size is NaN, which counts for nothing.
      Object handle = grid.handles[inner.get(at + 2)];
      bytes += handle == null ? 0 : (long) Handle.bytesOf(handle);
    }
    return bytes;
  }
}
