package dev.goose.internal.history;

import dev.goose.cost.Call;
import dev.goose.graph.Cost;
import dev.goose.graph.VectorisedCost;
import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.internal.history.estimate.Observation;
import dev.goose.internal.history.estimate.Predictor;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** What calls of one task are expected to cost. Immutable. Unknown amounts are NaN. */
public final class TaskModel {
  private static final List<Measure> ESTIMATED =
      List.of(
          Measure.SECONDS,
          Measure.CPU_SECONDS,
          Measure.ALLOCATED_BYTES,
          Measure.PEAK_MEMORY_BYTES,
          Measure.OUTPUT_BYTES,
          Measure.GPU_SECONDS);

  /** The model of a task that has no history. */
  public static final TaskModel UNKNOWN = Sample.EMPTY.fit();

  private final Map<Measure, Predictor> predictors = new EnumMap<>(Measure.class);
  private final OptionalInt typicalWidth;

  /** A process's peak where one was measured; otherwise all that was allocated, which is more. */
  private final Measure memory;

  TaskModel(Sample sample) {
    for (Measure measure : ESTIMATED) {
      List<Observation> observations = observations(sample, measure);
      if (!observations.isEmpty()) {
        predictors.put(measure, new Predictor(observations));
      }
    }
    typicalWidth = sample.typicalWidth();
    boolean peaks = predictors.containsKey(Measure.PEAK_MEMORY_BYTES);
    memory = peaks ? Measure.PEAK_MEMORY_BYTES : Measure.ALLOCATED_BYTES;
  }

  private static List<Observation> observations(Sample sample, Measure measure) {
    List<Observation> known = new ArrayList<>();
    List<Observation> positive = new ArrayList<>();
    for (Sample.Entry entry : sample.entries()) {
      Execution execution = entry.execution();
      double amount = execution.amount(measure);
      if (!Double.isNaN(amount)) {
        var observation = new Observation(execution.call(), entry.run(), execution.count(), amount);
        known.add(observation);
        if (amount > 0) {
          positive.add(observation);
        }
      }
    }
    // A monitor reports a peak of zero for a process that ended before it first looked.
    return measure == Measure.PEAK_MEMORY_BYTES && !positive.isEmpty() ? positive : known;
  }

  /** Returns the amount to expect of a measure. Peak cores and mean memory are not estimated. */
  public double expected(Measure measure, Call call) {
    Predictor predictor = predictors.get(measure);
    return predictor == null ? Double.NaN : predictor.predict(call);
  }

  /** Returns the bytes of memory to provision, which at least 19 calls in 20 should stay within. */
  public double memoryBound(Call call) {
    Predictor predictor = predictors.get(memory);
    return predictor == null ? Double.NaN : predictor.bound(call);
  }

  /** Returns how many times a run typically calls the task. */
  public OptionalInt typicalWidth() {
    return typicalWidth;
  }

  Cost cost(Call call) {
    return new VectorisedCost(
        expected(Measure.SECONDS, call),
        expected(Measure.CPU_SECONDS, call),
        expected(memory, call),
        expected(Measure.GPU_SECONDS, call),
        Double.NaN,
        expected(Measure.OUTPUT_BYTES, call));
  }
}
