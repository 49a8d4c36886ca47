package dev.goose.internal.tables.usersql;

import static dev.goose.internal.tables.duckdb.Sql.lower;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refuses SQL whose result depends on anything but the tables and values that it is given. A cache
 * could not tell when such a result was stale, and two readers of it could see different rows.
 */
final class PurityCheck {
  private static final Set<String> QUERIES =
      Set.of("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE");
  private static final Set<String> TABLE_FUNCTIONS =
      Set.of(
          "range", "generate_series", "unnest", "repeat", "repeat_row", "json_each", "json_tree");

  /** Estimates that depend on which thread reads which rows, and the exact way to each. */
  private static final Map<String, String> ESTIMATES =
      Map.of(
          "approx_quantile", "Use quantile_cont, which is exact.",
          "reservoir_quantile", "Use quantile_cont, which is exact.",
          "approx_top_k", "Group by the value, and order by count(*).");

  private static final String GIVE_TABLE =
      "Read a file with Table.parquet or Table.csv, and give that table to Table.sql by name.";
  private static final String GIVE_VALUE =
      "Work the value out in Java, best as an input of the pipeline, and bind it to a ?.";

  private final Set<String> columns;

  private PurityCheck(Set<String> columns) {
    this.columns = columns;
  }

  /** Throws unless a query is pure. The names of the tables and their columns are in lower case. */
  static void check(SyntaxNode query, Set<String> tables, Set<String> columns) {
    new PurityCheck(columns).visit(query, tables);
  }

  private void visit(SyntaxNode node, Set<String> outer) {
    // A common table is not in scope in its own definition, where its name would mean a file.
    Set<String> tables = new HashSet<>(outer);
    SyntaxNode common = node.has("cte_map") ? node.node("cte_map") : null;
    for (SyntaxNode definition : common == null ? List.<SyntaxNode>of() : common.nodes("map")) {
      visit(definition, tables);
      tables.add(lower(definition.text("key")));
    }
    checkNode(node, tables);
    for (SyntaxNode child : node.children()) {
      if (node.text("type").equals("RECURSIVE_CTE_NODE") && child.equals(node.node("right"))) {
        Set<String> withItself = new HashSet<>(tables);
        withItself.add(lower(node.text("cte_name")));
        visit(child, withItself);
      } else if (!child.equals(common)) {
        visit(child, tables);
      }
    }
  }

  private void checkNode(SyntaxNode node, Set<String> tables) {
    String type = node.text("type");
    if (type.equals("SHOW_REF") || (node.isQuery() && !QUERIES.contains(type))) {
      throw refusal("does more than select rows", "Give Table.sql one SELECT.");
    } else if (node.has("sample")) {
      throw refusal("takes a random sample", "Filter by a hash, as in hash(id) % 10 = 0.");
    } else if (type.equals("BASE_TABLE")) {
      String name = String.join(".", node.node("qualified_name").texts("path"));
      if (!name.equals(node.text("table_name")) || !tables.contains(lower(name))) {
        throw refusal("reads '" + name + "', which is not among its tables " + tables, GIVE_TABLE);
      }
    } else if (type.equals("TABLE_FUNCTION")) {
      String name = node.node("function").function();
      if (!TABLE_FUNCTIONS.contains(name)) {
        throw refusal("reads from " + name + "(), where GOOSE cannot see a change", GIVE_TABLE);
      }
    } else if (node.has("function_name")) {
      String name = node.function();
      String exactWay = ESTIMATES.get(name);
      if (exactWay != null) {
        throw refusal("calls " + name + "(), whose estimate can change between runs", exactWay);
      }
      // With one argument, age is counted from today.
      if (SqlFunctions.isImpure(name)
          || (name.equals("age") && node.nodes("arguments").size() < 2)) {
        throw refusal("calls " + name + "(), whose value can change between runs", GIVE_VALUE);
      }
      // In x.year(), the parser takes x for the function's schema.
      List<String> path = node.node("qualified_name").texts("path");
      if (path.size() > 1) {
        checkColumn(path.get(0));
      }
    } else if (type.equals("COLUMN_REF")) {
      checkColumn(node.texts("column_names").get(0));
    }
  }

  private void checkColumn(String written) {
    String name = lower(written);
    if (SqlFunctions.KEYWORDS.contains(name) && !columns.contains(name)) {
      throw refusal("reads " + name + ", whose value can change between runs", GIVE_VALUE);
    }
  }

  private static IllegalArgumentException refusal(String fault, String advice) {
    return new IllegalArgumentException("The SQL " + fault + ". " + advice);
  }
}
