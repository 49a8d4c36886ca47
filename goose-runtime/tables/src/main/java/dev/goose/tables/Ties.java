package dev.goose.tables;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Settles the ties inside a user's query, which DuckDB would leave to whichever thread came first.
 * Where a result depends on an order, the rows' other values are added to that order. Where it has
 * none, it is refused, since an order made up here would seldom be the one meant.
 */
final class Ties {
  /** Macros around {@code list}, to which no order can be given. */
  private static final Set<String> NEVER_ORDERED =
      Set.of(
          "json_group_array", "json_group_object", "variant_group_array", "variant_group_object");

  private Ties() {}

  /** Changes a query in place. It takes the names of its tables' columns, in lower case. */
  static void settle(Syntax query, Set<String> columns) {
    RowOrder rowOrder = new RowOrder(query);
    WindowTies windows = new WindowTies(new RowKeys(query, columns), rowOrder);
    // The whole query is put in order later, and EXISTS does not ask which rows there are.
    Set<Syntax> exempt = new HashSet<>(List.of(query));
    for (Syntax node : query.all()) {
      if (node.text("subquery_type").equals("EXISTS")) {
        exempt.add(node.node("subquery").node("node"));
      } else if (node.text("type").equals("JOIN")) {
        checkJoin(node, rowOrder);
      } else if (node.isQuery()) {
        for (Syntax part : node.ownNodes()) {
          if (part.text("class").equals("WINDOW")) {
            windows.settle(part, node);
          } else if (part.has("function_name")) {
            settleAggregate(part);
          }
        }
        settleDistinct(node);
        if (!exempt.contains(node)) {
          settleSubquery(node);
        }
      }
    }
  }

  static IllegalArgumentException unordered(String function, String example) {
    return new IllegalArgumentException(
        "The SQL calls %s() on rows in no order, so its value can change between runs. Give it one, as in %s."
            .formatted(function, example));
  }

  private static void checkJoin(Syntax join, RowOrder rowOrder) {
    if (join.text("ref_type").equals("ASOF")) {
      throw new IllegalArgumentException(
          "The SQL has an ASOF JOIN, which takes any of several rows as near, so its rows can change between runs. Join with Table.asOfJoin, and give that table to Table.sql by name.");
    } else if (join.text("ref_type").equals("POSITIONAL")
        && !(rowOrder.holdsIn(join.node("left")) && rowOrder.holdsIn(join.node("right")))) {
      throw new IllegalArgumentException(
          "The SQL has a POSITIONAL JOIN of rows in no order, so its rows can change between runs. Make each side a subquery with an ORDER BY.");
    }
  }

  private static void settleAggregate(Syntax call) {
    String function = call.function();
    List<Syntax> order = call.node("order_bys").nodes("orders");
    if (NEVER_ORDERED.contains(function)) {
      throw unordered(function, "to_json(list(price ORDER BY day))");
    } else if (order.isEmpty() && SqlFunctions.needsOrder(function)) {
      throw unordered(function, function + "(price ORDER BY day)");
    } else if (SqlFunctions.needsOrder(function) || SqlFunctions.choosesAmongTies(function)) {
      order.addAll(SortKeys.byFirstArgument(call));
    }
  }

  /**
   * A plain DISTINCT that is sorted by something other than its columns takes that from any of its
   * equal rows. DISTINCT ON takes it from the first.
   */
  private static void settleDistinct(Syntax query) {
    List<Syntax> order =
        query.modifier("ORDER_MODIFIER").map(it -> it.nodes("orders")).orElse(List.of());
    query
        .modifier("DISTINCT_MODIFIER")
        .map(it -> it.nodes("distinct_on_targets"))
        .filter(List::isEmpty)
        .filter(unused -> !order.stream().allMatch(key -> isOutput(key.node("expression"), query)))
        .ifPresent(targets -> targets.addAll(outputs(query)));
  }

  /** Rows that are equal in every column may come in any order, since nothing can tell. */
  private static void settleSubquery(Syntax query) {
    Syntax clause = query.modifier("ORDER_MODIFIER").orElse(null);
    if (clause != null) {
      if (!SortKeys.areAll(clause)) {
        if (!query.has("select_list") && !listsColumns(query)) {
          selectAllFrom(query);
        }
        outputs(query).forEach(output -> clause.nodes("orders").add(SortKeys.by(output)));
      }
      return;
    }
    for (Syntax modifier : query.nodes("modifiers")) {
      boolean limits = modifier.text("type").startsWith("LIMIT");
      if (limits || !modifier.nodes("distinct_on_targets").isEmpty()) {
        throw new IllegalArgumentException(
            "The SQL has a subquery with %s but no ORDER BY, so its rows can change between runs. Give it one, or ORDER BY ALL if any rows will do."
                .formatted(limits ? "LIMIT or OFFSET" : "DISTINCT ON"));
      }
    }
  }

  /** Returns whether the number of a query's columns can be told from its text. */
  private static boolean listsColumns(Syntax query) {
    if (query.has("select_list")) {
      return query.nodes("select_list").stream().noneMatch(Ties::hasStar);
    }
    return !query.text("setop_type").equals("UNION_BY_NAME")
        && listsColumns(query.nodes("children").get(0));
  }

  /**
   * Moves a set operation into the FROM clause, since no star in its ORDER BY gives its columns.
   */
  private static void selectAllFrom(Syntax operation) {
    Syntax select = Syntax.model("SELECT * FROM (SELECT 1)");
    Syntax inner = select.node("from_table").node("subquery").node("node");
    inner.replaceWith(operation);
    select.set("modifiers", operation.nodes("modifiers"));
    inner.set("modifiers", List.of());
    operation.replaceWith(select);
  }

  private static boolean hasStar(Syntax expression) {
    return expression.ownNodes().stream().anyMatch(Syntax::isStar);
  }

  /** Returns expressions that stand for a query's columns in its ORDER BY. */
  private static List<Syntax> outputs(Syntax query) {
    if (!query.has("select_list")) {
      return outputs(query.nodes("children").get(0));
    }
    List<Syntax> outputs = new ArrayList<>();
    boolean afterStar = false;
    for (Syntax output : query.nodes("select_list")) {
      afterStar |= hasStar(output);
      if (!afterStar) {
        outputs.add(SortKeys.position(outputs.size() + 1));
      } else if (!SortKeys.isConstant(output)) {
        outputs.add(output);
      }
    }
    return outputs;
  }

  private static boolean isOutput(Syntax key, Syntax query) {
    List<String> name = key.texts("column_names");
    return SortKeys.isConstant(key)
        || key.isStar()
        || (name.size() == 1
            && query.nodes("select_list").stream()
                .anyMatch(
                    it ->
                        it.text("alias").equals(name.get(0))
                            || it.texts("column_names").equals(name)));
  }
}
