package dev.goose.internal.tables.usersql;

import static dev.goose.internal.tables.duckdb.Sql.lower;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds where the rows of a user's query pass in one order, as they do from a table. */
final class RowOrder {
  /** The kinds of node after which DuckDB's rows may come in any order. */
  private static final Set<String> REORDERING =
      Set.of("JOIN", "PIVOT", "DISTINCT_MODIFIER", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE");

  private final List<SyntaxNode> commonTables;

  RowOrder(SyntaxNode query) {
    commonTables =
        query.all().stream()
            .filter(node -> node.has("cte_map"))
            .flatMap(node -> node.node("cte_map").nodes("map").stream())
            .toList();
  }

  /** Returns whether the rows may come in any order after a node. */
  static boolean isLostAt(SyntaxNode node) {
    return REORDERING.contains(node.text("type"))
        || Set.of("WINDOW", "SUBQUERY").contains(node.text("class"))
        || !node.nodes("group_expressions").isEmpty()
        || node.text("aggregate_handling").equals("FORCE_AGGREGATES");
  }

  /** Returns whether an empty {@code OVER ()} in a query sees the rows in one order. */
  boolean reachesWindowsOf(SyntaxNode select) {
    return reaches(select, commonTables);
  }

  /** Returns whether a table of a FROM clause has one order. */
  boolean holdsIn(SyntaxNode table) {
    return holdsIn(table, commonTables);
  }

  private static boolean reaches(SyntaxNode select, List<SyntaxNode> commonTables) {
    for (SyntaxNode node : select.ownNodes()) {
      boolean harmless =
          node.text("type").equals("DISTINCT_MODIFIER")
              || (node.text("class").equals("WINDOW")
                  && node.nodes("orders").isEmpty()
                  && node.nodes("partitions").isEmpty());
      if (isLostAt(node) && !harmless) {
        return false;
      }
    }
    return holdsIn(select.node("from_table"), commonTables);
  }

  private static boolean holdsIn(SyntaxNode from, List<SyntaxNode> commonTables) {
    if (from.text("ref_type").equals("POSITIONAL")) {
      return true; // Its sides are checked in their turn.
    } else if (isLostAt(from)) {
      return false;
    }
    List<SyntaxNode> sources = new ArrayList<>(from.has("subquery") ? List.of(from) : List.of());
    List<SyntaxNode> others = new ArrayList<>();
    for (SyntaxNode table : commonTables) {
      boolean read = lower(table.text("key")).equals(lower(from.text("table_name")));
      (read ? sources : others).add(table);
    }
    return sources.stream()
        .map(source -> source.all().stream().filter(SyntaxNode::isQuery).findFirst().orElseThrow())
        .allMatch(
            query ->
                query.modifier("ORDER_MODIFIER").isPresent()
                    || (query.modifier("DISTINCT_MODIFIER").isEmpty() && reaches(query, others)));
  }
}
