package dev.goose.internal.tables.usersql;

import static dev.goose.internal.tables.duckdb.Sql.lower;

import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.tables.TableException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a user's query must be checked for in each of DuckDB's functions, by lower-case name. */
final class SqlFunctions {
  /** Functions that are called with no brackets, which the parser takes for columns. */
  static final Set<String> KEYWORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  /** Functions that DuckDB lists as consistent, or not at all, though they are not. */
  private static final Set<String> UNLISTED =
      Set.of(
          "current_localtime",
          "current_localtimestamp",
          "getenv",
          "json_serialize_plan",
          "version");

  private static final Set<String> TAKING_ANY = Set.of("first", "last", "any_value", "arbitrary");
  private static final Set<String> COLLECTING =
      Set.of("list", "array_agg", "string_agg", "listagg", "group_concat");
  private static final Pattern CHOOSING = Pattern.compile("arg_?(min|max).*|(min|max)_by|mode");
  private static final Pattern WORD = Pattern.compile("(\\w+)");
  private static final Pattern CALL = Pattern.compile("(\\w+)\"?\\(");

  private record Catalogue(Set<String> impure, Set<String> aggregates) {}

  private static @Nullable Catalogue catalogue;

  private SqlFunctions() {}

  /** Returns whether its value depends on more than its arguments. */
  static boolean isImpure(String function) {
    return catalogue().impure.contains(function);
  }

  static boolean isAggregate(String function) {
    return catalogue().aggregates.contains(function);
  }

  /** Returns whether it is an aggregate that gives whichever row comes first or last. */
  static boolean takesAny(String function) {
    return TAKING_ANY.contains(function);
  }

  /** Returns whether it is an aggregate whose value follows the order of its rows. */
  static boolean needsOrder(String function) {
    return takesAny(function) || COLLECTING.contains(function);
  }

  /** Returns whether it is an aggregate that gives the first of several equally good rows. */
  static boolean choosesAmongTies(String function) {
    return CHOOSING.matcher(function).matches();
  }

  private static synchronized Catalogue catalogue() {
    if (catalogue == null) {
      catalogue = read();
    }
    return catalogue;
  }

  private static Catalogue read() {
    Set<String> impure = new HashSet<>(UNLISTED);
    impure.addAll(KEYWORDS);
    Set<String> aggregates = new HashSet<>();
    Map<String, String> macros = new HashMap<>();
    try {
      Database.execute(
          """
          SELECT function_name, macro_definition, function_type = 'aggregate' AS aggregates,
            NOT internal OR regexp_matches(function_name, '^(duckdb|pragma)_')
              OR (stability <> 'CONSISTENT' AND function_name <> 'error') AS impure
          FROM duckdb_functions() WHERE function_type = 'macro' OR aggregates OR impure""",
          new Sql(),
          row -> {
            String name = row.getString(1);
            String definition = row.getString(2);
            if (definition != null) {
              macros.merge(name, lower(definition), (one, other) -> one + " " + other);
            } else if (row.getBoolean(4)) {
              impure.add(name);
            }
            if (row.getBoolean(3)) {
              aggregates.add(name);
            }
          });
    } catch (SQLException e) {
      throw new TableException("DuckDB could not list its functions: " + Database.cause(e), e);
    }
    addMacrosThatUse(impure, macros, WORD);
    // An aggregate inside a macro's own subquery leaves the rows outside as they are.
    macros.values().removeIf(definition -> definition.contains("(select "));
    addMacrosThatUse(aggregates, macros, CALL);
    return new Catalogue(impure, aggregates);
  }

  private static void addMacrosThatUse(Set<String> names, Map<String, String> macros, Pattern use) {
    for (int known = 0; known < names.size(); ) {
      known = names.size();
      macros.forEach(
          (name, definition) -> {
            if (use.matcher(definition).results().anyMatch(it -> names.contains(it.group(1)))) {
              names.add(name);
            }
          });
    }
  }
}
