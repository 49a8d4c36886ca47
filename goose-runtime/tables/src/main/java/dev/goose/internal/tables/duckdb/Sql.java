package dev.goose.internal.tables.duckdb;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one statement that are not its text. Values and paths are bound as parameters, and
 * columns go by numbered aliases, so nothing that a user or a file chose is ever parsed as SQL.
 */
public final class Sql {
  /** What to do when a check in the statement fails: throw, or return to have it written again. */
  public interface Check {
    void failed(String value);
  }

  private static final Pattern FAILED_CHECK =
      Pattern.compile("^[\\w ]+ Error: goose-check (\\d+) (.*) goose-end", Pattern.DOTALL);
  private static final Pattern PLACEHOLDER = Pattern.compile("\0(\\d+)\0");
  private static final Pattern SCANNED = Pattern.compile("\\w+");

  /** DuckDB's time to plan a union grows with the square of its parts. */
  private static final int MOST_IN_A_UNION = 100;

  private final List<Database.Action> preparations = new ArrayList<>();
  private final List<Object> parameters = new ArrayList<>();
  private final Map<String, String> aliases = new HashMap<>();
  private final List<Check> checks = new ArrayList<>();
  private final Map<String, Scanned> scanned = new HashMap<>();

  private int unnamed;

  /** Rows that Java makes, which it passes on one at a time. */
  public interface Feed {
    void into(Sink sink) throws SQLException;
  }

  /** Takes a row, as its value at each position. */
  public interface Sink {
    void add(IntFunction<@Nullable Object> cells) throws SQLException;
  }

  /** A column as its source has it. */
  record Scanned(Source source, Term.Field field, int order) {}

  /** Returns a placeholder for a value, good in any step. An array of strings becomes a list. */
  public String bind(Object value) {
    parameters.add(value);
    return "\0" + (parameters.size() - 1) + "\0";
  }

  public String alias(String column) {
    return aliases.computeIfAbsent(column, unused -> "c" + aliases.size());
  }

  /** Returns an alias for a column that has no name. */
  public String newAlias() {
    return "n" + unnamed++;
  }

  /** Returns a new alias for a column as its source has it, by which a profile will know it. */
  public String scanned(Source source, Term.Field field) {
    return scanned(source, field, "s" + scanned.size());
  }

  /** Notes a column that already has an alias in the database, and returns that. */
  public String scanned(Source source, Term.Field field, String alias) {
    scanned.putIfAbsent(alias, new Scanned(source, field, scanned.size()));
    return alias;
  }

  /**
   * Returns the columns whose aliases from {@link #scanned} are in some text, in the order noted.
   */
  List<Scanned> scannedIn(String text) {
    return SCANNED
        .matcher(text)
        .results()
        .map(match -> scanned.get(match.group()))
        .filter(Objects::nonNull)
        .distinct()
        .sorted(Comparator.comparingInt(Scanned::order))
        .toList();
  }

  /** Returns an expression that stops the statement, and reports the value of another. */
  public String fail(String value, Check check) {
    checks.add(check);
    return "error(concat('goose-check %s ', %s, ' goose-end'))".formatted(checks.size() - 1, value);
  }

  /** Reports a failure to the check that raised it, and returns whether one did. */
  public boolean report(SQLException failure) {
    Matcher matcher = FAILED_CHECK.matcher(String.valueOf(failure.getMessage()));
    boolean found = matcher.find();
    if (found) {
      checks.get(Integer.parseInt(matcher.group(1))).failed(matcher.group(2));
    }
    return found;
  }

  /** Returns a query for rows that Java makes, under some names. */
  public String values(List<String> names, List<ColumnType> types, Feed rows) {
    String table = "staged" + preparations.size();
    preparations.add(new AppendStep(table, types, rows));
    return select(
            IntStream.range(0, types.size())
                .mapToObj(i -> cast("v" + i, types.get(i)) + " AS " + names.get(i)))
        + " FROM "
        + table;
  }

  /** Has a step taken before the statement, and after those that came earlier. */
  public void prepare(Database.Action step) {
    preparations.add(step);
  }

  /** Has a query's rows stored first, in their order, and returns the temporary table's name. */
  String stage(String query) {
    String table = "staged" + preparations.size();
    preparations.add(run("CREATE TEMP TABLE " + table + " AS " + query, row -> {}));
    return table;
  }

  /** Returns a query for the rows of each part in turn. Many parts are computed in batches. */
  public <P> String concatenation(List<P> parts, Function<P, String> query) {
    if (parts.size() <= MOST_IN_A_UNION) {
      return parts.stream().map(query).collect(joining(") UNION ALL (", "(", ")"));
    }
    List<String> batches = new ArrayList<>();
    for (int from = 0; from < parts.size(); from += MOST_IN_A_UNION) {
      String batch =
          concatenation(parts.subList(from, Math.min(parts.size(), from + MOST_IN_A_UNION)), query);
      batches.add("FROM " + stage(batch));
    }
    return concatenation(batches, Function.identity());
  }

  /** Returns what to do on one connection, in order, to run the statement. */
  public List<Database.Action> steps(String statement, Database.RowReader reader) {
    List<Database.Action> steps = new ArrayList<>(preparations);
    steps.add(run(statement, reader));
    return steps;
  }

  /** Returns a step that runs a statement, with the values whose placeholders are in it. */
  Database.Run run(String statement, Database.RowReader reader) {
    List<Object> values = new ArrayList<>();
    String text =
        PLACEHOLDER
            .matcher(statement)
            .replaceAll(
                placeholder -> {
                  values.add(parameters.get(Integer.parseInt(placeholder.group(1))));
                  return "\\$" + values.size();
                });
    return new Database.Run(text, values, reader);
  }

  /** Returns a keyword and a list, or nothing if the list is empty. */
  public static String clause(String keyword, List<String> items) {
    return items.isEmpty() ? "" : keyword + String.join(", ", items);
  }

  /** Returns a SELECT clause, which must select something even where only the rows count. */
  public static String select(Stream<String> columns) {
    String list = columns.collect(joining(", "));
    return "SELECT " + (list.isEmpty() ? "true" : list);
  }

  /** Returns a name in the form in which SQL compares names. */
  public static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Returns a name as SQL, for the few places where an alias will not do. */
  public static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String cast(String value, ColumnType type) {
    return "CAST(" + value + " AS " + type.sql + ")";
  }

  public static String tryCast(String value, ColumnType type) {
    return "TRY_" + cast(value, type);
  }
}
