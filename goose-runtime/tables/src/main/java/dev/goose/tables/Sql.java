package dev.goose.tables;

import static java.util.stream.Collectors.joining;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The parts of one statement that are not its text. Values and paths are bound as parameters, and
 * columns go by numbered aliases, so nothing that a user or a file chose is ever parsed as SQL.
 */
final class Sql {
  /** What to do when a check in the statement fails: throw, or return to have it written again. */
  interface Check {
    void failed(String value);
  }

  private static final Pattern FAILED_CHECK =
      Pattern.compile("^[\\w ]+ Error: goose-check (\\d+) (.*) goose-end", Pattern.DOTALL);
  private static final Pattern SCANNED = Pattern.compile("\\w+");

  private final List<Object> parameters = new ArrayList<>();
  private final Map<String, String> aliases = new HashMap<>();
  private final List<Check> checks = new ArrayList<>();
  private final Map<String, Scanned> scanned = new LinkedHashMap<>();

  /** A column as its source has it. */
  record Scanned(Source source, Term.Field field) {}

  /** Returns a placeholder for a value. An array of strings becomes a list. */
  String bind(Object value) {
    parameters.add(value);
    return "$" + parameters.size();
  }

  String alias(String column) {
    return aliases.computeIfAbsent(column, unused -> "c" + aliases.size());
  }

  /** Returns a new alias for a column as its source has it, by which a profile will know it. */
  String scanned(Source source, Term.Field field) {
    return scanned(source, field, "s" + scanned.size());
  }

  /** Notes a column that already has an alias in the database, and returns that. */
  String scanned(Source source, Term.Field field, String alias) {
    scanned.put(alias, new Scanned(source, field));
    return alias;
  }

  /** Returns the columns whose aliases from {@link #scanned} are in some text. */
  List<Scanned> scannedIn(String text) {
    Set<String> found =
        SCANNED.matcher(text).results().map(match -> match.group()).collect(Collectors.toSet());
    return scanned.entrySet().stream()
        .filter(entry -> found.contains(entry.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Returns an expression that stops the statement, and reports the value of another. */
  String fail(String value, Check check) {
    checks.add(check);
    return "error(concat('goose-check %s ', %s, ' goose-end'))".formatted(checks.size() - 1, value);
  }

  /** Reports a failure to the check that raised it, and returns whether one did. */
  boolean report(SQLException failure) {
    Matcher matcher = FAILED_CHECK.matcher(String.valueOf(failure.getMessage()));
    boolean found = matcher.find();
    if (found) {
      checks.get(Integer.parseInt(matcher.group(1))).failed(matcher.group(2));
    }
    return found;
  }

  void bindTo(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      Object value = parameters.get(i);
      statement.setObject(
          i + 1,
          value instanceof String[] list
              ? statement.getConnection().createArrayOf("VARCHAR", list)
              : value);
    }
  }

  /** Returns a SELECT clause, which must select something even where only the rows count. */
  static String select(Stream<String> columns) {
    String list = columns.collect(joining(", "));
    return "SELECT " + (list.isEmpty() ? "true" : list);
  }

  static String cast(String value, ColumnType type) {
    return "CAST(" + value + " AS " + type.sql + ")";
  }

  static String tryCast(String value, ColumnType type) {
    return "TRY_" + cast(value, type);
  }

  static String concatenation(Stream<String> queries) {
    return queries.collect(joining(") UNION ALL (", "(", ")"));
  }
}
