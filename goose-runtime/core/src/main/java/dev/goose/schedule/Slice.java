package dev.goose.schedule;

import dev.goose.program.Order;
import dev.goose.program.Program;
import dev.goose.program.Step;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Some of a job's calls as plain data, which any JVM that has the program can run.
 *
 * @param starts where in the code each call starts, and where the last ends
 * @param inputs the registers that must be filled first
 * @param keys those of each call
 * @param orders the cache's, by the position of the call
 */
@SuppressWarnings("ArrayRecordComponent") // Sent, never compared.
public record Slice(
    int[] code,
    int[] starts,
    int registers,
    int[] inputs,
    int attempt,
    List<List<Object>> keys,
    Map<Integer, Order> orders) {
  /**
   * How far a slice got.
   *
   * @param calls the steps that are done
   * @param settled those of them that call the user's tasks
   * @param pauseNanos the pause before the next attempt, or -1 if the next call has not failed
   */
  public record Stop(int calls, int settled, int attempt, long pauseNanos) {}

  /** Returns calls that take over a handle for each input. */
  public Calls open(Program program, List<Object> handles) {
    int end = starts[starts.length - 1];
    Calls calls =
        new Calls(program, code, 0, end, registers, attempt, (step, call) -> keys.get(call));
    if (!orders.isEmpty()) {
      calls.orders = (step, call) -> orders.get(call);
    }
    for (int i = 0; i < inputs.length; i++) {
      calls.registers[inputs[i]] = handles.get(i);
    }
    return calls;
  }

  /** As {@link #open}, but the calls neither have nor give up a hold on the inputs. */
  public Calls borrow(Program program, List<Object> handles) {
    Calls calls = open(program, handles);
    BitSet borrowed = new BitSet();
    Arrays.stream(inputs).forEach(borrowed::set);
    calls.borrowed = borrowed;
    return calls;
  }

  /** Returns the calls that were done, to be done again from their first attempt. */
  public Slice upTo(Stop stop) {
    return new Slice(
        code, Arrays.copyOf(starts, stop.calls() + 1), registers, inputs, 1, keys, orders);
  }

  /** Returns the keys of a step, if all its calls here have the same; otherwise none. */
  public List<Object> keysOf(Step step) {
    List<List<Object>> found =
        IntStream.range(0, starts.length - 1)
            .filter(call -> code[starts[call]] == step.index())
            .mapToObj(keys::get)
            .distinct()
            .toList();
    return found.size() == 1 ? found.get(0) : List.of();
  }
}
