package dev.goose.benchmarks.tasks;

import com.linkedin.parseq.Task;
import java.util.List;

/** Tasks of ParSeq, each with a name, which spares it the work of deriving one. */
public final class ParSeqTasks implements Shape.Framework<Task<Integer>> {
  private static final int LONGEST_FUSED = 100;

  private int increments;

  @Override
  public Task<Integer> source() {
    return Task.callable("source", () -> 1);
  }

  @Override
  public Task<Integer> increment(Task<Integer> value) {
    // ParSeq fuses maps by recursion, so a long chain of them overflows the stack.
    return ++increments % LONGEST_FUSED == 0
        ? value.flatMap("increment", n -> Task.value("next", n + 1))
        : value.map("increment", n -> n + 1);
  }

  @Override
  public Task<Integer> add(Task<Integer> left, Task<Integer> right) {
    return Task.par(left, right).map("add", (a, b) -> a + b);
  }

  @Override
  public Task<Integer> sum(List<Task<Integer>> values) {
    return Task.par(values).map("sum", all -> all.stream().mapToInt(n -> n).sum());
  }
}
