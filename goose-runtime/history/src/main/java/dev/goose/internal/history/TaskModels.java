package dev.goose.internal.history;

import dev.goose.cost.Call;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An estimator that has a model for each task. */
public final class TaskModels implements Estimator {
  private final Function<String, @Nullable TaskModel> models;

  public TaskModels(Function<String, @Nullable TaskModel> models) {
    this.models = models;
  }

  /** Returns a task's model, which is {@link TaskModel#UNKNOWN} if it has no history. */
  public TaskModel of(String task) {
    TaskModel model = models.apply(task);
    return model == null ? TaskModel.UNKNOWN : model;
  }

  @Override
  public Cost estimate(Call call) {
    return of(call.task()).cost(call);
  }

  @Override
  public OptionalInt typicalWidth(String task) {
    return of(task).typicalWidth();
  }
}
