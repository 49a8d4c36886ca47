package dev.goose.internal.schedule;

import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Observation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Some of a job's calls as plain data, which any JVM that has the program can run.
 *
 * @param starts where in the code each call starts, and where the last ends
 * @param inputs the registers that must be filled first
 * @param keys those of all the calls, end to end
 * @param keyStarts where in the keys each call's start
 * @param actions the cache's, by the position of the call
 * @param guards the length of each clause of each step's guard, by the step's index
 */
@SuppressWarnings("ArrayRecordComponent") // Sent, never compared.
public record JobSlice(
    int[] code,
    int[] starts,
    int registers,
    int[] inputs,
    int attempt,
    List<Object> keys,
    int[] keyStarts,
    Map<Integer, CacheAction> actions,
    Map<Integer, int[]> guards) {
  /**
   * How far a slice got.
   *
   * @param calls the steps that are done
   * @param settled those of them that call the user's tasks
   * @param pauseNanos the pause before the next attempt, or -1 if the next call has not failed
   * @param observations what the cache asked to know of those calls, by position
   */
  public record Stop(
      int calls,
      int settled,
      int attempt,
      long pauseNanos,
      Map<Integer, Observation> observations) {
    /** Returns this without any code in its observations that cannot be sent to the driver. */
    public Stop portable(Predicate<List<Object>> canTravel) {
      if (observations.isEmpty()) {
        return this;
      }
      Map<Integer, Observation> sent = new HashMap<>();
      observations.forEach((call, each) -> sent.put(call, each.portable(canTravel)));
      return new Stop(calls, settled, attempt, pauseNanos, sent);
    }
  }

  /** Returns calls that take over a handle for each input. */
  public JobCursor open(Program program, List<Object> handles) {
    JobCursor calls =
        new JobCursor(program, guards, code, 0, starts[size()], registers, attempt, this::keysOf);
    if (!actions.isEmpty()) {
      calls.actions = new CallActions.OfSlice(actions);
    }
    for (int i = 0; i < inputs.length; i++) {
      calls.registers[inputs[i]] = handles.get(i);
    }
    return calls;
  }

  /**
   * Returns the first few calls, to be made again from their first attempt. They neither have nor
   * give up a hold on the inputs.
   *
   * @param skipped the steps that are not to run again
   */
  public JobCursor repeat(
      Program program, List<Object> handles, int count, Predicate<Step> skipped) {
    Map<Integer, CacheAction> again = new HashMap<>(actions);
    IntStream.range(0, count)
        .filter(call -> skipped.test(stepOf(program, call)))
        .forEach(call -> again.put(call, new CacheAction.Skip()));
    int[] first = Arrays.copyOf(starts, count + 1);
    JobCursor calls =
        new JobSlice(code, first, registers, inputs, 1, keys, keyStarts, again, guards)
            .open(program, handles);
    BitSet borrowed = new BitSet();
    Arrays.stream(inputs).forEach(borrowed::set);
    calls.borrowed = borrowed;
    return calls;
  }

  /** Returns whether the cache's keys rest on the value of any of the calls. */
  public boolean observes() {
    return actions.values().stream()
        .anyMatch(action -> action instanceof CacheAction.OnValue onValue && onValue.observes());
  }

  /** Returns how many calls there are. */
  public int size() {
    return starts.length - 1;
  }

  /** Returns the step of the call at a position. */
  public Step stepOf(Program program, int call) {
    return program.steps().get(code[starts[call]]);
  }

  /** Returns the keys of the call at a position, given its step. */
  public List<Object> keysOf(Step step, int call) {
    int from = keyStarts[call];
    return Collections.unmodifiableList(
        Arrays.asList(keys.subList(from, from + step.order().size()).toArray()));
  }

  /** Returns the keys of a step, if all its calls here have the same; otherwise none. */
  public List<Object> soleKeysOf(Step step) {
    List<List<Object>> found =
        IntStream.range(0, size())
            .filter(call -> code[starts[call]] == step.index())
            .mapToObj(call -> keysOf(step, call))
            .distinct()
            .toList();
    return found.size() == 1 ? found.get(0) : List.of();
  }
}
