package dev.goose.schedule;

import dev.goose.program.Step;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls to run in order on one worker, and a cursor at the next. From when it is handed out until
 * it is handed back it belongs to one runner, and holds the values that its remaining calls read.
 */
public final class Job extends Reader implements Comparable<Job> {
  private static final Object[] UNLOADED = {};

  final Segment segment;
  final int index;
  @Nullable Object[] registers = UNLOADED;

  /** The permit for the next call, once it has one. */
  Gates.@Nullable Permit permit;

  /** When a failed call may be tried again, on the clock of {@link System#nanoTime}. */
  long resumeAt;

  boolean backingOff;

  // Always at the start of an instruction, since the storage budget looks at running jobs.
  private int cursor;

  private int attempt = 1;

  Job(Segment segment, int index) {
    this.segment = segment;
    this.index = index;
    cursor = segment.schedule.code.start(index);
  }

  /** Returns whether every call is done. */
  public boolean isDone() {
    return cursor == segment.schedule.code.end(index);
  }

  /** Returns the next call's step. */
  public Step step() {
    return segment.schedule.stepAt(cursor);
  }

  /** Returns which of the stage's cells the next call is in. */
  public int cell() {
    return segment.schedule.code.get(cursor + 1);
  }

  /** Returns the keys of one of the job's calls. Unlike the rest, it is safe on any thread. */
  public List<Object> keys(Step step, int cell) {
    return segment.grid.keysOf(step, cell);
  }

  /** Returns the seconds that the plan allowed for the next call, or NaN. */
  public double predictedSeconds() {
    return Float.intBitsToFloat(segment.schedule.code.get(cursor + 3));
  }

  /** Returns which attempt at the next call this is, counting from 1. */
  public int attempt() {
    return attempt;
  }

  /** Returns a new array of the handles that the next call reads. */
  public Object[] arguments() {
    Rows code = segment.schedule.code;
    Object[] handles = new Object[code.get(cursor + 2)];
    for (int i = 0; i < handles.length; i++) {
      handles[i] = Objects.requireNonNull(registers[code.get(cursor + Schedule.HEADER + i) >> 1]);
    }
    return handles;
  }

  /** Ends a call that has one write: frees what it read last, and takes over the handle. */
  public void complete(Object handle) {
    int writes = freeArguments();
    write(writes, handle);
    moveTo(writes + 1);
  }

  /** Ends a call with a handle for each of its writes. */
  public void complete(Object[] handles) {
    int writes = freeArguments();
    for (int i = 0; i < handles.length; i++) {
      write(writes + i, handles[i]);
    }
    moveTo(writes + handles.length);
  }

  /** Notes that the next call failed, and is to be tried again after a pause. */
  public void retryIn(long nanos) {
    attempt++;
    backingOff = true;
    resumeAt = System.nanoTime() + nanos;
  }

  /** Notes how long the runner spent on this, so that brief jobs can be handed out together. */
  public void took(long nanos) {
    segment.noteTime(this, nanos);
  }

  /** Puts first the job that should start first. */
  @Override
  public int compareTo(Job other) {
    return segment == other.segment
        ? Integer.compare(index, other.index)
        : Long.compare(segment.rank, other.segment.rank);
  }

  @Override
  void ready() {
    segment.ready(this);
  }

  /** Returns whether the job has run past a place in its code. */
  boolean hasPassed(int position) {
    return cursor > position;
  }

  boolean isLoaded() {
    return registers != UNLOADED;
  }

  List<Step> remainingSteps() {
    return segment.schedule.steps(cursor, segment.schedule.code.end(index));
  }

  /**
   * Lets go of every value, saving first those that the run keeps whatever becomes of this pass.
   */
  void abandon() {
    if (isLoaded()) {
      segment.salvage(this);
    }
    unload();
  }

  /** Lets go of every value. */
  void unload() {
    for (Object handle : registers) {
      Handle.release(handle);
    }
    forget();
  }

  /** Drops the registers, once others have taken over their values. */
  void forget() {
    registers = UNLOADED;
  }

  /** Frees what the next call reads last, and returns where in the code its writes are. */
  private int freeArguments() {
    Rows code = segment.schedule.code;
    int end = cursor + Schedule.HEADER + code.get(cursor + 2);
    for (int at = cursor + Schedule.HEADER; at < end; at++) {
      if ((code.get(at) & 1) != 0) {
        Handle.release(registers[code.get(at) >> 1]);
        registers[code.get(at) >> 1] = null;
      }
    }
    return end;
  }

  private void moveTo(int instruction) {
    cursor = instruction;
    attempt = 1;
  }

  private void write(int at, Object handle) {
    int register = segment.schedule.code.get(at);
    if (register < 0) {
      Handle.release(handle);
    } else {
      registers[register] = handle;
    }
  }
}
