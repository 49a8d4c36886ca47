package dev.goose.internal.tables.usersql;

import java.util.List;
import java.util.Set;

/** Makes the parts of an ORDER BY clause. */
final class OrderByNodes {
  private OrderByNodes() {}

  /** Returns a clause that has no keys yet. */
  static SyntaxNode emptyClause() {
    SyntaxNode clause = clause("1");
    clause.nodes("orders").clear();
    return clause;
  }

  /** Returns an ascending key. */
  static SyntaxNode by(SyntaxNode expression) {
    return key("1").with("expression", expression);
  }

  /** Returns a key for a call's first argument, unless it has none that varies. */
  static List<SyntaxNode> byFirstArgument(SyntaxNode call) {
    return call.nodes("arguments").stream()
        .limit(1)
        .map(argument -> argument.node("expression"))
        .filter(expression -> !isConstant(expression))
        .map(OrderByNodes::by)
        .toList();
  }

  /** Returns an expression for a column of the result, counted from 1. */
  static SyntaxNode position(int position) {
    SyntaxNode number = expression("1");
    number.node("literal").set("text", Integer.toString(position));
    return number;
  }

  static SyntaxNode name(String name) {
    SyntaxNode reference = expression("x");
    reference.set("column_names", List.of(name));
    return reference;
  }

  /** Returns one value that holds all the columns of a table. */
  static SyntaxNode columnsOf(String table) {
    SyntaxNode row = expression("row(*COLUMNS(t.*))");
    row.all().stream()
        .filter(node -> node.text("relation_name").equals("t"))
        .forEach(star -> star.set("relation_name", table));
    return row;
  }

  static SyntaxNode least(SyntaxNode expression) {
    SyntaxNode call = expression("min(1)");
    call.nodes("arguments").replaceAll(argument -> argument.with("expression", expression));
    return call;
  }

  static boolean isConstant(SyntaxNode expression) {
    return Set.of("CONSTANT", "PARAMETER").contains(expression.text("class"));
  }

  /** Returns whether a clause is ORDER BY ALL, which no other key may follow. */
  static boolean areAll(SyntaxNode clause) {
    List<SyntaxNode> keys = clause.nodes("orders");
    SyntaxNode first = keys.get(0).node("expression");
    return keys.size() == 1
        && first.text("columns").equals("true")
        && !first.has("expr")
        && first.texts("exclude_list").isEmpty();
  }

  private static SyntaxNode expression(String sql) {
    return key(sql).node("expression");
  }

  private static SyntaxNode key(String sql) {
    return clause(sql).nodes("orders").get(0);
  }

  private static SyntaxNode clause(String key) {
    return SyntaxNode.model("SELECT 1 ORDER BY " + key).nodes("modifiers").get(0);
  }
}
