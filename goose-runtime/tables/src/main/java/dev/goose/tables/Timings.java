package dev.goose.tables;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.goose.storage.Journal;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What DuckDB really did for a statement, from its own profile, in seconds over all its threads.
 */
record Timings(List<Operation> operations) {
  static final Timings NONE = new Timings(List.of());
  private static final String KEEP = "keep";
  private static final ObjectMapper JSON = new ObjectMapper();

  record Operation(String name, double seconds) {}

  static Timings of(String profile, Sql sql) {
    List<Operation> operations = new ArrayList<>();
    Deque<JsonNode> pending = new ArrayDeque<>();
    try {
      JSON.readTree(profile).path("operator").forEach(pending::add);
    } catch (IOException e) {
      // A profile that nests too deep to parse is no reason to fail a query that succeeded.
      return NONE;
    }
    double computing = 0;
    while (!pending.isEmpty()) {
      JsonNode operator = pending.pop();
      operator.path("children").forEach(pending::add);
      String name = name(operator.path("type").asText(), operator.path("extra_info"), sql);
      double seconds = operator.path("timing").asDouble();
      if (name == null) {
        computing += seconds;
      } else {
        operations.add(new Operation(name, seconds));
      }
    }
    operations.add(new Operation("compute columns", computing));
    return new Timings(operations);
  }

  double seconds() {
    return operations.stream().mapToDouble(Operation::seconds).sum();
  }

  /** Returns the part of the time that went on storing the result. */
  double keepingSeconds() {
    return operations.stream()
        .filter(it -> it.name().equals(KEEP))
        .mapToDouble(Operation::seconds)
        .sum();
  }

  void reportTo(Journal journal) {
    operations.forEach(it -> journal.profile(it.name(), it.seconds()));
  }

  /** Names an operator, unless it only computes or checks columns. */
  private static @Nullable String name(String type, JsonNode details, Sql sql) {
    if (type.equals("TABLE_SCAN")) {
      return scan(details, sql);
    } else if (type.endsWith("GROUP_BY") || type.endsWith("AGGREGATE")) {
      return "group";
    } else if (type.endsWith("JOIN")) {
      return "join";
    } else if (type.endsWith("CREATE_TABLE_AS")) {
      return KEEP;
    } else if (type.endsWith("COPY_TO_FILE")) {
      return "write";
    } else if (type.endsWith("LIMIT")) {
      return "limit";
    }
    return switch (type) {
      case "FILTER" -> details.toString().contains(CsvReading.BLANK_ROW) ? null : "filter";
      case "ORDER_BY", "TOP_N" -> "sort";
      default -> null;
    };
  }

  private static String scan(JsonNode details, Sql sql) {
    String filters = details.path("Filters").toString();
    // A filter also holds values, in quotes, which may look like aliases.
    List<Sql.Scanned> columns =
        sql.scannedIn(details.path("Projections") + " " + filters.replaceAll("'[^']*'", ""));
    String name =
        columns.isEmpty()
            ? "read"
            : "read "
                + columns.get(0).source()
                + " "
                + columns.stream().map(Sql.Scanned::field).toList();
    return filters.isEmpty() ? name : name + " and filter";
  }
}
