package dev.goose.internal.schedule;

import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Observation;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.Schedule;
import dev.goose.internal.store.Handle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A job's calls, a cursor at the next, and registers that hold the values that the rest will read.
 * It belongs to one thread at a time. A runner steps through it; for a runner elsewhere, an
 * executor cuts a {@link JobSlice} from it, and follows how far that got.
 */
public final class JobCursor {
  /** Gives the keys of a step in a cell, outermost first, on any thread. */
  interface KeySource {
    List<Object> keysOf(Step step, int cell);
  }

  /** Takes a value that was written and is still held. */
  public interface Written {
    void accept(int register, Port port, Object handle);
  }

  /** Takes a call that is yet to be made. */
  public interface CallVisitor {
    /** Is given 1 if the call waits for no other and otherwise 0, and its predicted time. */
    void accept(Step step, int startable, double seconds);
  }

  final @Nullable Object[] registers;

  /** Registers whose handles these calls have no hold on. */
  @Nullable BitSet borrowed;

  /** Null in a pass that has no cache. */
  @Nullable CallActions actions;

  private final Program program;

  /** The length of each clause of each step's guard, by the step's index. */
  final Map<Integer, int[]> guards;

  final int[] code;
  private int start;
  private int end;
  private final KeySource keys;

  // Always at the start of an instruction, since the storage budget looks at running jobs.
  private int cursor;
  private int attempt;
  private boolean pausing;
  private long resumeAt;
  private long nanos;

  JobCursor(
      Program program,
      Map<Integer, int[]> guards,
      int[] code,
      int start,
      int end,
      int registers,
      int attempt,
      KeySource keys) {
    this.program = program;
    this.guards = guards;
    this.code = code;
    this.start = start;
    this.end = end;
    this.registers = new Object[registers];
    this.attempt = attempt;
    this.keys = keys;
    cursor = start;
  }

  /** Returns whether every call is done. */
  public boolean isDone() {
    return cursor == end;
  }

  /** Returns the next call's step. */
  public Step step() {
    return stepAt(cursor);
  }

  /** Returns which cell the next call is in. */
  public int cell() {
    return code[cursor + 1];
  }

  /** Returns the keys of one of the calls. Unlike the rest, it is safe on any thread. */
  public List<Object> keys(Step step, int cell) {
    return keys.keysOf(step, cell);
  }

  /** Returns what the cache wants done about the next call, or null if it is simply to run. */
  public @Nullable CacheAction cacheAction() {
    return actions == null ? null : actions.actionFor(step(), cell());
  }

  /** Tells the cache what it asked to know of the next call's values, before they are written. */
  public void report(Observation observation) {
    Objects.requireNonNull(actions).report(step(), cell(), observation);
  }

  /** Returns the seconds that the plan allowed for the next call, or NaN. */
  public double predictedSeconds() {
    return Float.intBitsToFloat(code[cursor + 3]);
  }

  /** Returns which attempt at the next call this is, counting from 1. */
  public int attempt() {
    return attempt;
  }

  /** Returns a new array of the handles that the next call reads, but not those it waits for. */
  public Object[] arguments() {
    Object[] handles = new Object[Math.min(code[cursor + 2], step().operands())];
    for (int i = 0; i < handles.length; i++) {
      handles[i] = argument(i);
    }
    return handles;
  }

  /** Returns what the next call is to write if a condition or its guard stops it, or else null. */
  public Handle.@Nullable Absent absence() {
    Step step = step();
    int first = step.operands();
    return code[cursor + 2] <= first
        ? null
        : Conditions.absenceOf(
            step, guards.isEmpty() ? null : guards.get(step.index()), i -> argument(first + i));
  }

  /**
   * Returns whether the next call is simply to run: nothing stops it, and the cache has no part.
   */
  public boolean isToBeMade() {
    return absence() == null && cacheAction() == null && Handle.Absent.among(arguments()) == null;
  }

  private Object argument(int position) {
    return Objects.requireNonNull(registers[code[cursor + Schedule.HEADER + position] >> 1]);
  }

  /** Ends a call that has one write: frees what it read last, and takes over the handle. */
  public void complete(Object handle) {
    write(code[leave(1)], handle);
  }

  /** Ends a call with a handle for each of its writes. */
  public void complete(Object[] handles) {
    int writes = leave(handles.length);
    for (int i = 0; i < handles.length; i++) {
      write(code[writes + i], handles[i]);
    }
  }

  /** Ends a call with one handle, such as a failure, in place of each of its writes. */
  public void completeAll(Object handle) {
    Object[] handles = new Object[step().writes().size()];
    Arrays.fill(handles, handle);
    complete(handles);
  }

  /** Notes that the next call failed, and is to be tried again after a pause. */
  public void retryIn(long pauseNanos) {
    attempt++;
    pause(pauseNanos);
  }

  /** Returns what is left of the pause before the next attempt, if there is one. */
  public long nanosUntilRetry() {
    return pausing ? Math.max(0, resumeAt - System.nanoTime()) : 0;
  }

  /** Adds to the time that runners have spent on these calls. */
  public void took(long moreNanos) {
    nanos += moreNanos;
  }

  /** Returns the time that runners have spent on these calls. */
  public long nanos() {
    return nanos;
  }

  /** Returns the handle in a register, if it has one. */
  public @Nullable Object register(int register) {
    return registers[register];
  }

  /** Visits each handle that is held. */
  public void forEachHeld(Consumer<Object> visit) {
    for (Object handle : registers) {
      if (handle != null) {
        visit.accept(handle);
      }
    }
  }

  /** Visits each value that the calls so far wrote and did not use up. */
  public void forEachWritten(Written visit) {
    @Nullable Port[] written = new Port[registers.length];
    for (int at = start; at < cursor; at = next(at)) {
      List<Port> ports = stepAt(at).writes();
      for (int i = 0; i < ports.size(); i++) {
        int register = code[writesOf(at) + i];
        if (register >= 0) {
          written[register] = ports.get(i);
        }
      }
    }
    for (int register = 0; register < written.length; register++) {
      Port port = written[register];
      Object handle = registers[register];
      if (port != null && handle != null) {
        visit.accept(register, port, handle);
      }
    }
  }

  /** Lets go of every value. */
  public void unload() {
    forEachHeld(Handle::release);
    Arrays.fill(registers, null);
  }

  /** Returns whether any call after the next could be made without waiting for it. */
  public boolean hasIndependentCalls() {
    BitSet awaited = new BitSet();
    for (int at = cursor; at < end; at = next(at)) {
      boolean waits = at == cursor;
      for (int i = at + Schedule.HEADER; i < writesOf(at); i++) {
        waits |= awaited.get(code[i] >> 1);
      }
      if (!waits) {
        return true;
      }
      for (int i = writesOf(at); i < next(at); i++) {
        if (code[i] >= 0) {
          awaited.set(code[i]);
        }
      }
    }
    return false;
  }

  /** Visits the remaining calls. It is safe while they run, and may then see some that are done. */
  void forEachRemaining(CallVisitor visit) {
    BitSet awaited = new BitSet();
    for (int at = cursor; at < end; at = next(at)) {
      boolean waits = false;
      for (int i = at + Schedule.HEADER; i < writesOf(at); i++) {
        waits |= awaited.get(code[i] >> 1);
      }
      Step step = stepAt(at);
      visit.accept(step, waits ? 0 : 1, Float.intBitsToFloat(code[at + 3]));
      // GOOSE's own steps take no time, so what reads one need not wait.
      if (waits || step.operation() instanceof Operation.Call) {
        Arrays.stream(code, writesOf(at), next(at)).filter(i -> i >= 0).forEach(awaited::set);
      }
    }
  }

  /**
   * Returns whether the remaining calls would end sooner on several workers, if they are like those
   * so far. Each call that reads two others would then wait for a message.
   */
  public boolean isWorthSplitting(long nanosSoFar, long messageNanos) {
    BitSet made = new BitSet();
    int done = 0;
    int left = 0;
    int joins = 0;
    for (int at = start; at < end; at = next(at)) {
      if (at < cursor) {
        done++;
        continue;
      }
      int sources = 0;
      for (int i = at + Schedule.HEADER; i < writesOf(at); i++) {
        sources += made.get(code[i] >> 1) ? 1 : 0;
      }
      left++;
      joins += sources > 1 ? 1 : 0;
      Arrays.stream(code, writesOf(at), next(at)).filter(i -> i >= 0).forEach(made::set);
    }
    return (double) nanosSoFar * left >= (double) messageNanos * joins * done
        && hasIndependentCalls();
  }

  /** Drops the calls before and after the next, and lets go of the values that it does not read. */
  public void keepOnlyNextCall() {
    start = cursor;
    end = next(cursor);
    BitSet read = new BitSet();
    for (int at = cursor + Schedule.HEADER; at < writesOf(cursor); at++) {
      read.set(code[at] >> 1);
    }
    for (int register = read.nextClearBit(0);
        register < registers.length;
        register = read.nextClearBit(register + 1)) {
      Handle.release(registers[register]);
      registers[register] = null;
    }
  }

  /** Returns how many calls there are at most, without counting them. */
  public int mostCalls() {
    return (end - start) / (Schedule.HEADER + 1);
  }

  /** Returns how many of the next calls pass a test, which hears of them in order. */
  public int countWhile(Predicate<Step> test) {
    int calls = 0;
    for (int at = cursor; at < end && test.test(stepAt(at)); at = next(at)) {
      calls++;
    }
    return calls;
  }

  /** Returns the next few calls, or as many of them as the cache can decide about now. */
  public JobSlice slice(int most) {
    return SliceWriter.next(this, most);
  }

  /** Returns the handles that a slice of these calls needs to start with. */
  public List<Object> inputsOf(JobSlice slice) {
    return Arrays.stream(slice.inputs())
        .mapToObj(i -> Objects.requireNonNull(registers[i]))
        .toList();
  }

  /** Returns how far these calls have got. */
  public JobSlice.Stop stop() {
    int done = 0;
    int settled = 0;
    Map<Integer, Observation> observations = new HashMap<>();
    for (int at = start; at < cursor; at = next(at)) {
      Observation observation =
          actions instanceof CallActions.OfSlice slice ? slice.observed(code[at + 1]) : null;
      if (observation != null) {
        observations.put(done, observation);
      }
      done++;
      settled += stepAt(at).operation() instanceof Operation.Call ? 1 : 0;
    }
    return new JobSlice.Stop(
        done, settled, attempt, pausing ? nanosUntilRetry() : -1, observations);
  }

  /**
   * Moves on as far as a slice got elsewhere, taking over the handles that it left in registers.
   */
  public void follow(JobSlice.Stop stop, int[] written, List<Object> handles, long moreNanos) {
    for (int call = 0; call < stop.calls(); call++) {
      Observation observation = stop.observations().get(call);
      if (observation != null) {
        report(observation);
      }
      leave(step().writes().size());
    }
    for (int i = 0; i < written.length; i++) {
      write(written[i], handles.get(i));
    }
    attempt = stop.attempt();
    if (stop.pauseNanos() >= 0) {
      pause(stop.pauseNanos());
    }
    took(moreNanos);
  }

  /** Returns whether the next call is to be retried after a pause, and forgets that it is. */
  boolean takePause() {
    boolean was = pausing;
    pausing = false;
    return was;
  }

  long resumeAt() {
    return resumeAt;
  }

  /** Returns the position of the next call, which no other call of this job has. */
  public int cursor() {
    return cursor;
  }

  int end() {
    return end;
  }

  private void pause(long pauseNanos) {
    pausing = true;
    resumeAt = System.nanoTime() + pauseNanos;
  }

  Step stepAt(int instruction) {
    return program.steps().get(code[instruction]);
  }

  int writesOf(int instruction) {
    return instruction + Schedule.HEADER + code[instruction + 2];
  }

  int next(int instruction) {
    return writesOf(instruction) + stepAt(instruction).writes().size();
  }

  /** Moves past a call, frees what it read last, and returns where in the code its writes are. */
  private int leave(int writeCount) {
    int arguments = cursor + Schedule.HEADER;
    int writes = writesOf(cursor);
    // First, or the storage budget could count on freeing a file that has already gone.
    cursor = writes + writeCount;
    attempt = 1;
    for (int at = arguments; at < writes; at++) {
      if ((code[at] & 1) != 0) {
        int register = code[at] >> 1;
        if (borrowed != null && borrowed.get(register)) {
          borrowed.clear(register);
        } else {
          Handle.release(registers[register]);
        }
        registers[register] = null;
      }
    }
    return writes;
  }

  private void write(int register, Object handle) {
    if (register < 0) {
      Handle.release(handle);
    } else {
      registers[register] = handle;
    }
  }
}
