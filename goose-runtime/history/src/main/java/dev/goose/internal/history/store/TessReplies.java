package dev.goose.internal.history.store;

import dev.goose.cost.Call;
import dev.goose.history.Statistic;
import dev.goose.history.TaskStatistics;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.history.Sample;
import dev.goose.internal.history.TaskModel;
import dev.goose.internal.history.TaskModels;
import dev.goose.internal.http.Messages;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON that a TESS answers with. An amount that is unknown is left out. */
public final class TessReplies {
  static final JsonCursor.Reader<Map<String, TaskStatistics>> STATISTICS =
      byTask("statistics", TessReplies::readStatistics);
  static final JsonCursor.Reader<Map<String, Sample>> SAMPLES =
      byTask("samples", TessReplies::readSample);

  private interface TaskReader<T> {
    T read(String task, JsonCursor in) throws IOException;
  }

  private TessReplies() {}

  /** Returns a reply that holds statistics, by task. */
  public static Object statistics(Map<String, TaskStatistics> found) {
    Map<String, Object> byTask = new LinkedHashMap<>();
    found.forEach((task, statistics) -> byTask.put(task, figures(statistics)));
    return Map.of("statistics", byTask);
  }

  /** Returns a reply that holds an estimate for each call, in order. */
  public static Object estimates(List<Call> calls, TaskModels models) {
    return Map.of(
        "estimates", calls.stream().map(call -> estimate(call, models.of(call.task()))).toList());
  }

  /**
   * Returns a reply that holds samples as they are stored, for a client that fits its own models.
   */
  public static Object samples(Map<String, Sample> found) {
    Map<String, byte[]> byTask = new LinkedHashMap<>();
    found.forEach((task, sample) -> byTask.put(task, SampleCodec.encode(sample)));
    return Map.of("samples", byTask);
  }

  private static Map<String, Object> figures(TaskStatistics statistics) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("calls", statistics.calls());
    fields.put("failures", statistics.failures());
    FieldNames.STATISTICS.forEach(
        (name, figure) -> fields.put(name, statistics.figures().getOrDefault(figure, Double.NaN)));
    return fields;
  }

  private static Map<String, Object> estimate(Call call, TaskModel model) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("task", call.task());
    FieldNames.MEASURES.forEach((name, measure) -> fields.put(name, model.expected(measure, call)));
    fields.put("memoryBoundBytes", model.memoryBound(call));
    model.typicalWidth().ifPresent(width -> fields.put("typicalWidth", width));
    return fields;
  }

  private static <T> JsonCursor.Reader<Map<String, T>> byTask(String name, TaskReader<T> reader) {
    return Messages.field(
        name,
        in -> {
          in.object("'" + name + "'");
          Map<String, T> found = new HashMap<>();
          for (String task = in.field(); task != null; task = in.field()) {
            found.put(task, reader.read(task, in));
          }
          return found;
        });
  }

  private static TaskStatistics readStatistics(String task, JsonCursor in) throws IOException {
    in.object("a task's statistics");
    long calls = 0;
    long failures = 0;
    Map<Statistic, Double> figures = new EnumMap<>(Statistic.class);
    for (String field = in.field(); field != null; field = in.field()) {
      Statistic statistic = FieldNames.STATISTICS.get(field);
      if (statistic != null) {
        figures.put(statistic, in.number());
      } else if (field.equals("calls")) {
        calls = in.whole();
      } else if (field.equals("failures")) {
        failures = in.whole();
      } else {
        in.parser().skipChildren();
      }
    }
    return new TaskStatistics(task, calls, failures, Collections.unmodifiableMap(figures));
  }

  private static Sample readSample(String task, JsonCursor in) throws IOException {
    byte[] stored = in.parser().getBinaryValue();
    try {
      return SampleCodec.decode(task, stored);
    } catch (RuntimeException e) {
      throw in.fault("the sample of '" + task + "' cannot be read: " + e);
    }
  }
}
