package dev.goose.internal.tables.usersql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Breaks the ties inside a user's query, which DuckDB would leave to whichever thread came first.
 * Where a result depends on an order, the rows' other values are added to that order. Where it has
 * none, it is refused, since an order made up here would seldom be the one meant.
 */
final class TieBreaker {
  /** Macros around {@code list}, to which no order can be given. */
  private static final Set<String> NEVER_ORDERED =
      Set.of(
          "json_group_array", "json_group_object", "variant_group_array", "variant_group_object");

  private TieBreaker() {}

  /** Changes a query in place. It takes the names of its tables' columns, in lower case. */
  static void breakTies(SyntaxNode query, Set<String> columns) {
    RowOrder rowOrder = new RowOrder(query);
    WindowTieBreaker windows = new WindowTieBreaker(new RowKeys(query, columns), rowOrder);
    // The whole query is put in order later, and EXISTS does not ask which rows there are.
    Set<SyntaxNode> exempt = new HashSet<>(List.of(query));
    for (SyntaxNode node : query.all()) {
      if (node.text("subquery_type").equals("EXISTS")) {
        exempt.add(node.node("subquery").node("node"));
      } else if (node.text("type").equals("JOIN")) {
        checkJoin(node, rowOrder);
      } else if (node.isQuery()) {
        for (SyntaxNode part : node.ownNodes()) {
          if (part.text("class").equals("WINDOW")) {
            windows.breakTies(part, node);
          } else if (part.has("function_name")) {
            settleAggregate(part);
          }
        }
        breakTiesInDistinct(node);
        if (!exempt.contains(node)) {
          breakTiesInSubquery(node);
        }
      }
    }
  }

  static IllegalArgumentException unordered(String function, String example) {
    return new IllegalArgumentException(
        "The SQL calls %s() on rows in no order, so its value can change between runs. Give it one, as in %s."
            .formatted(function, example));
  }

  private static void checkJoin(SyntaxNode join, RowOrder rowOrder) {
    if (join.text("ref_type").equals("ASOF")) {
      throw new IllegalArgumentException(
          "The SQL has an ASOF JOIN, which takes any of several rows as near, so its rows can change between runs. Join with Table.asOfJoin, and give that table to Table.sql by name.");
    } else if (join.text("ref_type").equals("POSITIONAL")
        && !(rowOrder.holdsIn(join.node("left")) && rowOrder.holdsIn(join.node("right")))) {
      throw new IllegalArgumentException(
          "The SQL has a POSITIONAL JOIN of rows in no order, so its rows can change between runs. Make each side a subquery with an ORDER BY.");
    }
  }

  private static void settleAggregate(SyntaxNode call) {
    String function = call.function();
    List<SyntaxNode> order = call.node("order_bys").nodes("orders");
    if (NEVER_ORDERED.contains(function)) {
      throw unordered(function, "to_json(list(price ORDER BY day))");
    } else if (order.isEmpty() && SqlFunctions.needsOrder(function)) {
      throw unordered(function, function + "(price ORDER BY day)");
    } else if (SqlFunctions.needsOrder(function) || SqlFunctions.choosesAmongTies(function)) {
      order.addAll(OrderByNodes.byFirstArgument(call));
    }
  }

  /**
   * A plain DISTINCT that is sorted by something other than its columns takes that from any of its
   * equal rows. DISTINCT ON takes it from the first.
   */
  private static void breakTiesInDistinct(SyntaxNode query) {
    List<SyntaxNode> order =
        query.modifier("ORDER_MODIFIER").map(it -> it.nodes("orders")).orElse(List.of());
    query
        .modifier("DISTINCT_MODIFIER")
        .map(it -> it.nodes("distinct_on_targets"))
        .filter(List::isEmpty)
        .filter(unused -> !order.stream().allMatch(key -> isOutput(key.node("expression"), query)))
        .ifPresent(targets -> targets.addAll(outputs(query)));
  }

  /** Rows that are equal in every column may come in any order, since nothing can tell. */
  private static void breakTiesInSubquery(SyntaxNode query) {
    SyntaxNode clause = query.modifier("ORDER_MODIFIER").orElse(null);
    if (clause != null) {
      if (!OrderByNodes.areAll(clause)) {
        if (!query.has("select_list") && !listsColumns(query)) {
          selectAllFrom(query);
        }
        outputs(query).forEach(output -> clause.nodes("orders").add(OrderByNodes.by(output)));
      }
      return;
    }
    for (SyntaxNode modifier : query.nodes("modifiers")) {
      boolean limits = modifier.text("type").startsWith("LIMIT");
      if (limits || !modifier.nodes("distinct_on_targets").isEmpty()) {
        throw new IllegalArgumentException(
            "The SQL has a subquery with %s but no ORDER BY, so its rows can change between runs. Give it one, or ORDER BY ALL if any rows will do."
                .formatted(limits ? "LIMIT or OFFSET" : "DISTINCT ON"));
      }
    }
  }

  /** Returns whether the number of a query's columns can be told from its text. */
  private static boolean listsColumns(SyntaxNode query) {
    if (query.has("select_list")) {
      return query.nodes("select_list").stream().noneMatch(TieBreaker::hasStar);
    }
    return !query.text("setop_type").equals("UNION_BY_NAME")
        && listsColumns(query.nodes("children").get(0));
  }

  /**
   * Moves a set operation into the FROM clause, since no star in its ORDER BY gives its columns.
   */
  private static void selectAllFrom(SyntaxNode operation) {
    SyntaxNode select = SyntaxNode.model("SELECT * FROM (SELECT 1)");
    SyntaxNode inner = select.node("from_table").node("subquery").node("node");
    inner.replaceWith(operation);
    select.set("modifiers", operation.nodes("modifiers"));
    inner.set("modifiers", List.of());
    operation.replaceWith(select);
  }

  private static boolean hasStar(SyntaxNode expression) {
    return expression.ownNodes().stream().anyMatch(SyntaxNode::isStar);
  }

  /** Returns expressions that stand for a query's columns in its ORDER BY. */
  private static List<SyntaxNode> outputs(SyntaxNode query) {
    if (!query.has("select_list")) {
      return outputs(query.nodes("children").get(0));
    }
    List<SyntaxNode> outputs = new ArrayList<>();
    boolean afterStar = false;
    for (SyntaxNode output : query.nodes("select_list")) {
      afterStar |= hasStar(output);
      if (!afterStar) {
        outputs.add(OrderByNodes.position(outputs.size() + 1));
      } else if (!OrderByNodes.isConstant(output)) {
        outputs.add(output);
      }
    }
    return outputs;
  }

  private static boolean isOutput(SyntaxNode key, SyntaxNode query) {
    List<String> name = key.texts("column_names");
    return OrderByNodes.isConstant(key)
        || key.isStar()
        || (name.size() == 1
            && query.nodes("select_list").stream()
                .anyMatch(
                    it ->
                        it.text("alias").equals(name.get(0))
                            || it.texts("column_names").equals(name)));
  }
}
