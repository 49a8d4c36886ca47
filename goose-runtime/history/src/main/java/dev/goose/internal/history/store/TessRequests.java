package dev.goose.internal.history.store;

import dev.goose.cost.Call;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.history.ExecutionRow;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The JSON that is sent to a TESS. A field that is unknown or out of range is refused. */
public final class TessRequests {
  /** The most executions, calls or names in one request. */
  public static final int MAX_ITEMS = 10_000;

  /** The most tasks whose samples one request may need, since each may take some 100 kB. */
  static final int MAX_SAMPLED = 1_000;

  private static final String REQUEST = "a request";

  private TessRequests() {}

  /**
   * Executions to add.
   *
   * @param imported whether their ids are to be remembered after the rows have expired
   */
  public record AddRequest(List<ExecutionRow> rows, boolean imported) {
    /** Reads a request. */
    public static AddRequest read(JsonCursor in) throws IOException {
      int line = in.object(REQUEST);
      List<ExecutionRow> rows = null;
      boolean imported = false;
      for (String field = in.field(); field != null; field = in.field()) {
        switch (field) {
          case "executions" -> rows = in.list(() -> ExecutionJson.readRow(in), MAX_ITEMS);
          case "imported" -> imported = in.flag();
          default -> throw in.unknown(field, REQUEST, "executions and imported");
        }
      }
      return new AddRequest(JsonCursor.required(rows, line, REQUEST, "executions"), imported);
    }

    Object toJson() {
      return Map.of(
          "imported", imported, "executions", rows.stream().map(ExecutionJson::new).toList());
    }
  }

  /** Reads a request that may name tasks, for their statistics. */
  public static Optional<List<String>> readTasks(JsonCursor in) throws IOException {
    return readList(in, "tasks", () -> CallJson.readName(in), MAX_ITEMS);
  }

  /** Reads a request that names tasks, for their samples. */
  public static List<String> readSampledTasks(JsonCursor in) throws IOException {
    return readList(in, "tasks", () -> CallJson.readName(in), MAX_SAMPLED)
        .orElseThrow(() -> in.fault("a request needs the field 'tasks'"));
  }

  /** Reads a request that lists calls, for their estimates. */
  public static List<Call> readCalls(JsonCursor in) throws IOException {
    Set<String> tasks = new HashSet<>();
    JsonCursor.ItemReader<Call> counted =
        () -> {
          Call call = CallJson.readCall(in);
          if (tasks.add(call.task()) && tasks.size() > MAX_SAMPLED) {
            throw in.fault("the calls may be of at most " + MAX_SAMPLED + " different tasks");
          }
          return call;
        };
    return readList(in, "calls", counted, MAX_ITEMS)
        .orElseThrow(() -> in.fault("a request needs the field 'calls'"));
  }

  /** Returns a request that names tasks, without any that no store could hold. */
  static Object naming(List<String> tasks) {
    return Map.of("tasks", tasks.stream().filter(ExecutionRow::isStorable).toList());
  }

  private static <T> Optional<List<T>> readList(
      JsonCursor in, String name, JsonCursor.ItemReader<T> item, int most) throws IOException {
    in.object(REQUEST);
    List<T> items = null;
    for (String field = in.field(); field != null; field = in.field()) {
      if (!field.equals(name)) {
        throw in.unknown(field, REQUEST, name);
      }
      items = in.list(item, most);
    }
    return Optional.ofNullable(items);
  }
}
