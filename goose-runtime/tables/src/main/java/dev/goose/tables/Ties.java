package dev.goose.tables;

import static dev.goose.tables.Purity.lower;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Settles the ties inside a user's query, which DuckDB would leave to whichever thread came first.
 * Where a result depends on an order, the rows' other values are added to that order. Where it has
 * none, it is refused, since an order made up here would seldom be the one meant.
 */
final class Ties {
  private static final Set<String> BY_POSITION =
      Set.of("row_number", "ntile", "lag", "lead", "first_value");
  private static final Set<String> NEEDING_ORDER =
      Set.of(
          "first",
          "last",
          "any_value",
          "arbitrary",
          "list",
          "array_agg",
          "string_agg",
          "listagg",
          "group_concat");
  private static final Set<String> CHOOSING =
      Set.of("arg_min", "arg_max", "argmin", "argmax", "min_by", "max_by", "mode");

  private final Syntax ascending = key("1");
  private int aliases;

  private Ties() {}

  static void settle(Syntax query) {
    Ties ties = new Ties();
    for (Syntax node : query.all()) {
      if (node.text("type").equals("SELECT_NODE")) {
        ties.settle(node, node.equals(query));
      }
    }
  }

  private void settle(Syntax select, boolean outermost) {
    for (Syntax node : ownNodes(select)) {
      String function = lower(node.text("function_name"));
      if (node.text("class").equals("WINDOW")) {
        settleWindow(node, function, select);
      } else if (NEEDING_ORDER.contains(function) || CHOOSING.contains(function)) {
        settleAggregate(node, function);
      } else if (node.text("type").equals("ORDER_MODIFIER")
          && !outermost
          && select.nodes("modifiers").contains(node)
          && !UserQuery.ordersByAll(node)
          && select.nodes("modifiers").stream().noneMatch(Ties::isPlainDistinct)) {
        node.nodes("orders").addAll(tieBreakers(select));
      }
    }
  }

  private void settleWindow(Syntax window, String function, Syntax select) {
    String frame = window.text("start") + " " + window.text("end");
    boolean byPosition = BY_POSITION.contains(function) || frame.contains("_ROWS");
    List<Syntax> order = window.nodes("orders");
    if (order.isEmpty()) {
      boolean needsOrder =
          byPosition || NEEDING_ORDER.contains(function) || function.endsWith("_value");
      // With an empty OVER (), the rows pass in their table's order.
      if (needsOrder
          && !window.nodes("partitions").isEmpty()
          && window.nodes("arg_orders").isEmpty()) {
        throw unordered(function, "(...) OVER (PARTITION BY symbol ORDER BY day)");
      }
    } else if (byPosition && !frame.matches(".*(ING_RANGE|_GROUPS).*")) {
      order.addAll(tieBreakers(select));
    }
  }

  private void settleAggregate(Syntax call, String function) {
    List<Syntax> order = call.node("order_bys").nodes("orders");
    if (order.isEmpty() && NEEDING_ORDER.contains(function)) {
      throw unordered(function, "(price ORDER BY day)");
    }
    call.nodes("arguments").stream()
        .limit(1)
        .forEach(it -> order.addAll(by(it.node("expression"))));
  }

  /** Returns keys that tell a query's rows apart: its groups' keys, or else all its columns. */
  private List<Syntax> tieBreakers(Syntax select) {
    List<Syntax> outputs = select.nodes("select_list");
    List<Syntax> keys = new ArrayList<>();
    if (select.text("aggregate_handling").equals("FORCE_AGGREGATES")) {
      // Beside an aggregate, GROUP BY ALL allows a key only inside another.
      for (Syntax output : outputs) {
        if (output.text("type").equals("COLUMN_REF")) {
          Syntax least = key("min(1)");
          least
              .node("expression")
              .nodes("arguments")
              .replaceAll(it -> it.with("expression", output));
          keys.add(least);
        }
      }
    } else if (select.nodes("group_expressions").isEmpty()) {
      addRows(select.node("from_table"), keys);
    }
    for (Syntax key : select.nodes("group_expressions")) {
      String position = key.has("literal") ? key.node("literal").text("text") : "";
      boolean byPosition =
          position.matches("[1-9]\\d{0,4}") && Integer.parseInt(position) <= outputs.size();
      keys.addAll(by(byPosition ? outputs.get(Integer.parseInt(position) - 1) : key));
    }
    return keys;
  }

  /** A table's name stands for its whole row. */
  private void addRows(Syntax table, List<Syntax> keys) {
    if (table.text("type").equals("JOIN")) {
      addRows(table.node("left"), keys);
      if (!table.text("join_type").matches("SEMI|ANTI")) {
        addRows(table.node("right"), keys);
      }
    } else if (!table.text("type").equals("EMPTY")) {
      if (table.text("alias").isEmpty()) {
        String own =
            table.has("function")
                ? table.node("function").text("function_name")
                : table.text("table_name");
        table.set("alias", own.isEmpty() ? "rows " + aliases++ : own);
      }
      keys.add(key(Sql.quoted(table.text("alias"))));
    }
  }

  private static Syntax key(String expression) {
    return UserQuery.orderBy(expression).nodes("orders").get(0);
  }

  private List<Syntax> by(Syntax expression) {
    return Set.of("CONSTANT", "PARAMETER").contains(expression.text("class"))
        ? List.of()
        : List.of(ascending.with("expression", expression));
  }

  private static boolean isPlainDistinct(Syntax modifier) {
    return modifier.text("type").equals("DISTINCT_MODIFIER")
        && modifier.nodes("distinct_on_targets").isEmpty();
  }

  /** Returns the nodes under a query, but for those of the queries inside it. */
  private static List<Syntax> ownNodes(Syntax select) {
    List<Syntax> nodes = new ArrayList<>(List.of(select));
    for (int i = 0; i < nodes.size(); i++) {
      nodes.get(i).children().stream()
          .filter(it -> !it.text("type").endsWith("_NODE"))
          .forEach(nodes::add);
    }
    return nodes;
  }

  private static IllegalArgumentException unordered(String function, String example) {
    return new IllegalArgumentException(
        "The SQL calls %s() on rows in no order, so its value can change between runs. Give it one, as in %1$s%s."
            .formatted(function, example));
  }
}
