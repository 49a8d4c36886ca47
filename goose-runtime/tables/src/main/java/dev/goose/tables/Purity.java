package dev.goose.tables;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses SQL whose result depends on anything but the tables and values that it is given. A cache
 * could not tell when such a result was stale, and two readers of it could see different rows.
 */
final class Purity {
  private static final Set<String> QUERIES =
      Set.of("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE");
  private static final Set<String> TABLE_FUNCTIONS =
      Set.of(
          "range", "generate_series", "unnest", "repeat", "repeat_row", "json_each", "json_tree");

  /** Functions that are called with no brackets, which the parser takes for columns. */
  private static final Set<String> KEYWORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  /** Functions that DuckDB lists as consistent, or not at all, though they are not. */
  private static final Set<String> UNLISTED =
      Set.of(
          "current_localtime",
          "current_localtimestamp",
          "getenv",
          "json_serialize_plan",
          "reservoir_quantile",
          "version");

  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final String GIVE_TABLE =
      "Read a file with Table.parquet or Table.csv, and give that table to Table.sql by name.";
  private static final String GIVE_VALUE =
      "Work the value out in Java, best as an input of the pipeline, and bind it to a ?.";

  private static @Nullable Set<String> impure;

  private final Set<String> columns;

  private Purity(Set<String> columns) {
    this.columns = columns;
  }

  /** Throws unless a query is pure. The names of the tables and their columns are in lower case. */
  static void check(Syntax query, Set<String> tables, Set<String> columns) {
    new Purity(columns).visit(query, tables);
  }

  static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private void visit(Syntax node, Set<String> outer) {
    // A common table is not in scope in its own definition, where its name would mean a file.
    Set<String> tables = new HashSet<>(outer);
    Syntax common = node.has("cte_map") ? node.node("cte_map") : null;
    for (Syntax definition : common == null ? List.<Syntax>of() : common.nodes("map")) {
      visit(definition, tables);
      tables.add(lower(definition.text("key")));
    }
    checkNode(node, tables);
    for (Syntax child : node.children()) {
      if (node.text("type").equals("RECURSIVE_CTE_NODE") && child.equals(node.node("right"))) {
        Set<String> withItself = new HashSet<>(tables);
        withItself.add(lower(node.text("cte_name")));
        visit(child, withItself);
      } else if (!child.equals(common)) {
        visit(child, tables);
      }
    }
  }

  private void checkNode(Syntax node, Set<String> tables) {
    String type = node.text("type");
    if (type.equals("SHOW_REF") || (type.endsWith("_NODE") && !QUERIES.contains(type))) {
      throw refusal("does more than select rows", "Give Table.sql one SELECT.");
    } else if (node.has("sample")) {
      throw refusal("takes a random sample", "Filter by a hash, as in hash(id) % 10 = 0.");
    } else if (type.equals("BASE_TABLE")) {
      String name = String.join(".", node.node("qualified_name").texts("path"));
      if (!name.equals(node.text("table_name")) || !tables.contains(lower(name))) {
        throw refusal("reads '" + name + "', which is not among its tables " + tables, GIVE_TABLE);
      }
    } else if (type.equals("TABLE_FUNCTION")) {
      String name = lower(node.node("function").text("function_name"));
      if (!TABLE_FUNCTIONS.contains(name)) {
        throw refusal("reads from " + name + "(), where GOOSE cannot see a change", GIVE_TABLE);
      }
    } else if (node.has("function_name")) {
      String name = lower(node.text("function_name"));
      // With one argument, age is counted from today.
      if (impure().contains(name) || (name.equals("age") && node.nodes("arguments").size() < 2)) {
        throw refusal("calls " + name + "(), whose value can change between runs", GIVE_VALUE);
      }
    } else if (type.equals("COLUMN_REF")) {
      String name = lower(node.texts("column_names").get(0));
      if (KEYWORDS.contains(name) && !columns.contains(name)) {
        throw refusal("reads " + name + ", whose value can change between runs", GIVE_VALUE);
      }
    }
  }

  private static IllegalArgumentException refusal(String fault, String advice) {
    return new IllegalArgumentException("The SQL " + fault + ". " + advice);
  }

  /** Returns the functions that are not pure, and the macros that use one or read the catalogue. */
  private static synchronized Set<String> impure() {
    if (impure != null) {
      return impure;
    }
    Set<String> names = new HashSet<>(UNLISTED);
    names.addAll(KEYWORDS);
    Map<String, String> macros = new HashMap<>();
    try {
      Database.execute(
          """
          SELECT function_name, macro_definition FROM duckdb_functions()
          WHERE function_type = 'macro' OR NOT internal OR regexp_matches(function_name, '^(duckdb|pragma)_')
            OR (stability <> 'CONSISTENT' AND function_name <> 'error')""",
          new Sql(),
          row -> {
            String definition = row.getString(2);
            if (definition == null) {
              names.add(row.getString(1));
            } else {
              macros.merge(row.getString(1), definition, (one, other) -> one + " " + other);
            }
          });
    } catch (SQLException e) {
      throw new TableException("DuckDB could not list its functions: " + Database.cause(e), e);
    }
    for (int known = 0; known < names.size(); ) {
      known = names.size();
      macros.forEach(
          (name, definition) -> {
            if (WORD.matcher(lower(definition))
                .results()
                .map(MatchResult::group)
                .anyMatch(names::contains)) {
              names.add(name);
            }
          });
    }
    impure = names;
    return names;
  }
}
