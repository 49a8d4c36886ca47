package dev.goose.benchmarks.tasks;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.flow.TaskBuilder;
import java.util.List;

/** Tasks made with the public builder. */
public final class GooseTasks implements Shape.Framework<Output<Object, Integer>> {
  private final Blueprint.Builder<Object> builder;

  public GooseTasks(String pipeline) {
    builder = Blueprint.builder(pipeline);
  }

  public Flow<Object> flow() {
    return builder.build().bind();
  }

  @Override
  public Output<Object, Integer> source() {
    return builder.task("source").returns(in -> 1);
  }

  @Override
  public Output<Object, Integer> increment(Output<Object, Integer> value) {
    return builder.task("increment").returns(value, n -> n + 1);
  }

  @Override
  public Output<Object, Integer> add(Output<Object, Integer> left, Output<Object, Integer> right) {
    return builder.task("add").returns(left, right, Integer::sum);
  }

  @Override
  public Output<Object, Integer> sum(List<Output<Object, Integer>> values) {
    TaskBuilder<Object> task = builder.task("sum");
    values.forEach(task::reads);
    return task.returns(
        in -> {
          int sum = 0;
          for (int i = 0; i < in.size(); i++) {
            sum += in.<Integer>get(i);
          }
          return sum;
        });
  }
}
