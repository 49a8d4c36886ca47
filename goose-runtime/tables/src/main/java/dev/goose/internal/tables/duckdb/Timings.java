package dev.goose.internal.tables.duckdb;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.goose.internal.storage.WorkLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What DuckDB really did for a statement, from its own profile, in seconds over all its threads.
 */
public record Timings(List<Operation> operations) {
  public static final Timings NONE = new Timings(List.of());
  public static final String READ = "read";
  public static final String LOAD = "load rows from the heap";
  public static final String FILTER = "filter";
  public static final String GROUP = "group";
  public static final String JOIN = "join";
  public static final String SORT = "sort";
  public static final String WINDOW = "window";
  private static final String KEEP = "keep";
  public static final String COMPUTE = "compute columns";

  /** Marks a CSV scan's search for blank rows, to tell it from a filter of the user's. */
  public static final String BLANK_ROW = "goose-blank-row";

  private static final JsonFactory JSON = new JsonFactory();

  /** A scan also has its source, if the profile tells. */
  public record Operation(String name, double seconds, @Nullable Source source) {
    public Operation(String name, double seconds) {
      this(name, seconds, null);
    }
  }

  /** Takes the profile of a statement, which may only prepare rows for the next. */
  public static Timings of(String profile, Sql sql, boolean preparation) {
    List<Operation> operations = new ArrayList<>();
    try (JsonParser in = JSON.createParser(profile)) {
      in.nextToken();
      read(in, sql, operations);
    } catch (IOException e) {
      // A profile that nests too deep to parse is no reason to fail a query that succeeded.
      return NONE;
    }
    if (preparation) {
      operations.replaceAll(it -> it.name().equals(KEEP) ? new Operation(COMPUTE, it.seconds) : it);
    }
    double computed =
        operations.stream()
            .filter(it -> it.name().equals(COMPUTE))
            .mapToDouble(Operation::seconds)
            .sum();
    operations.removeIf(it -> it.name().equals(COMPUTE));
    operations.add(new Operation(COMPUTE, computed));
    return new Timings(operations);
  }

  /** Reads the profile's root or an operator, and the operators under it. */
  private static void read(JsonParser in, Sql sql, List<Operation> operations) throws IOException {
    int position = operations.size();
    String type = "";
    double seconds = 0;
    Map<String, String> details = new HashMap<>();
    for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
      in.nextToken();
      switch (field) {
        case "type" -> type = in.getText();
        case "timing" -> seconds = in.getDoubleValue();
        case "operator", "children" -> {
          while (in.nextToken() == JsonToken.START_OBJECT) {
            read(in, sql, operations);
          }
        }
        case "extra_info" -> {
          for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            details.put(name, text(in));
          }
        }
        default -> in.skipChildren();
      }
    }
    operations.add(
        position,
        type.equals("TABLE_SCAN")
            ? scan(details, sql, seconds)
            : new Operation(name(type, details), seconds));
  }

  /** Returns the next value's text, with spaces between its parts. */
  private static String text(JsonParser in) throws IOException {
    StringJoiner text = new StringJoiner(" ");
    int depth = 0;
    do {
      JsonToken token = in.nextToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (token.isScalarValue()) {
        text.add(in.getText());
      }
    } while (depth > 0);
    return text.toString();
  }

  public double seconds() {
    return operations.stream().mapToDouble(Operation::seconds).sum();
  }

  /** Returns the part of the time that went on storing the result. */
  public double keepingSeconds() {
    return operations.stream()
        .filter(it -> it.name().equals(KEEP))
        .mapToDouble(Operation::seconds)
        .sum();
  }

  public void reportTo(WorkLog log) {
    operations.forEach(it -> log.profile(it.name(), it.seconds()));
  }

  private static String name(String type, Map<String, String> details) {
    if (type.endsWith("GROUP_BY") || type.endsWith("AGGREGATE")) {
      return GROUP;
    } else if (type.endsWith("JOIN")) {
      return JOIN;
    } else if (type.endsWith("CREATE_TABLE_AS")) {
      return KEEP;
    } else if (type.endsWith("COPY_TO_FILE")) {
      return "write";
    } else if (type.endsWith("LIMIT")) {
      return "limit";
    }
    return switch (type) {
      case "FILTER" -> details.toString().contains(BLANK_ROW) ? COMPUTE : FILTER;
      case "WINDOW" -> WINDOW;
      case "ORDER_BY", "TOP_N" -> SORT;
      default -> COMPUTE;
    };
  }

  private static Operation scan(Map<String, String> details, Sql sql, double seconds) {
    String filters = details.getOrDefault("Filters", "");
    // A filter also holds values, in quotes, which may look like aliases.
    List<Sql.Scanned> columns =
        sql.scannedIn(details.get("Projections") + " " + filters.replaceAll("'[^']*'", ""));
    if (columns.isEmpty()) {
      return new Operation(
          details.getOrDefault("Table", "").contains("staged") ? COMPUTE : READ, seconds);
    }
    Source source = columns.get(0).source();
    String name = READ + " " + source + " " + columns.stream().map(Sql.Scanned::field).toList();
    return new Operation(filters.isEmpty() ? name : name + " and filter", seconds, source);
  }
}
