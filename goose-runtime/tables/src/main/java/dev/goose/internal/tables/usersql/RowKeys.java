package dev.goose.internal.tables.usersql;

import static dev.goose.internal.tables.duckdb.Sql.lower;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes the sort keys that tell apart the rows which the windows of a user's query read. */
final class RowKeys {
  private final Set<String> columns;
  private int aliases;

  /** Takes the names of the columns of the query's tables, in lower case. */
  RowKeys(SyntaxNode query, Set<String> columns) {
    this.columns = new HashSet<>(columns);
    for (SyntaxNode node : query.all()) {
      node.nodes("select_list").forEach(output -> this.columns.add(lower(output.text("alias"))));
      node.texts("column_name_alias").forEach(name -> this.columns.add(lower(name)));
    }
  }

  /** Returns the keys of a query's groups, or else all the columns of its tables. */
  List<SyntaxNode> of(SyntaxNode select) {
    List<SyntaxNode> outputs = select.nodes("select_list");
    List<SyntaxNode> keys = new ArrayList<>();
    if (select.text("aggregate_handling").equals("FORCE_AGGREGATES")) {
      // Beside an aggregate, GROUP BY ALL allows a key only inside another.
      Set<List<String>> aggregated = new HashSet<>();
      for (SyntaxNode output : outputs) {
        if (output.ownNodes().stream()
            .anyMatch(it -> spansRows(it) || aggregated.contains(it.texts("column_names")))) {
          aggregated.add(List.of(output.text("alias")));
        } else {
          keys.add(OrderByNodes.least(output));
        }
      }
    } else if (select.nodes("group_expressions").isEmpty() && !hasOneRow(select)) {
      addRows(select.node("from_table"), keys);
    }
    for (SyntaxNode key : select.nodes("group_expressions")) {
      String position = key.has("literal") ? key.node("literal").text("text") : "";
      boolean byPosition =
          position.matches("[1-9]\\d{0,4}") && Integer.parseInt(position) <= outputs.size();
      keys.add(byPosition ? outputs.get(Integer.parseInt(position) - 1) : key);
    }
    return keys.stream()
        .filter(key -> !OrderByNodes.isConstant(key))
        .map(OrderByNodes::by)
        .toList();
  }

  private void addRows(SyntaxNode table, List<SyntaxNode> keys) {
    if (table.text("type").equals("JOIN")) {
      addRows(table.node("left"), keys);
      if (!Set.of("SEMI", "ANTI").contains(table.text("join_type"))) {
        addRows(table.node("right"), keys);
      }
    } else if (!table.text("type").equals("EMPTY")) {
      if (table.text("alias").isEmpty()) {
        String own =
            table.has("function") ? table.node("function").function() : table.text("table_name");
        table.set("alias", own.isEmpty() ? "rows " + aliases++ : own);
      }
      // A table's name stands for its whole row, unless a column has the same name.
      String name = table.text("alias");
      keys.add(
          columns.contains(lower(name)) ? OrderByNodes.columnsOf(name) : OrderByNodes.name(name));
    }
  }

  private static boolean hasOneRow(SyntaxNode ungrouped) {
    return ungrouped.has("having") || ungrouped.ownNodes().stream().anyMatch(RowKeys::isAggregate);
  }

  private static boolean spansRows(SyntaxNode node) {
    return isAggregate(node) || node.isStar() || node.text("class").equals("WINDOW");
  }

  private static boolean isAggregate(SyntaxNode node) {
    return node.text("class").equals("FUNCTION") && SqlFunctions.isAggregate(node.function());
  }
}
