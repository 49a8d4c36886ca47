package dev.goose.internal.tables.usersql;

import static dev.goose.internal.tables.duckdb.Sql.lower;
import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The one SELECT given to {@code Table.sql}: what it names, and how to put its rows in order. */
final class UserQuery {
  private final SyntaxNode root;
  private final List<SyntaxNode> nodes;

  /** What its parameters are renamed to, so that no text of the user's can be taken for one. */
  private final String marker = "p" + UUID.randomUUID().toString().replace("-", "") + "_";

  UserQuery(String text, int values) {
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("The SQL holds a NUL character. Bind such text to a ?.");
    }
    root = SyntaxNode.parse(text);
    if (root.text("error_type").equals("parser")) {
      throw new IllegalArgumentException(
          "The SQL cannot be parsed%s: %s".formatted(place(text), root.text("error_message")));
    } else if (root.nodes("statements").size() != 1) {
      throw new IllegalArgumentException(
          "The SQL must be one SELECT. A PIVOT is one if it lists its values, with IN.");
    }
    nodes = query().all();
    renameParameters(values);
  }

  SyntaxNode query() {
    return root.nodes("statements").get(0).node("node");
  }

  String text() {
    return root.toSql();
  }

  /** Returns the text of a query with SQL for each parameter, given its position from 0. */
  String bound(String text, IntFunction<String> value) {
    return Pattern.compile("\\$" + marker + "(\\d+)")
        .matcher(text)
        .replaceAll(
            match -> Matcher.quoteReplacement(value.apply(Integer.parseInt(match.group(1)) - 1)));
  }

  /** Returns whether it reads a table of some name. */
  boolean reads(String table) {
    return nodes.stream().anyMatch(node -> node.text("table_name").equalsIgnoreCase(table));
  }

  /** Returns the names of the columns that it may read, in lower case, or null if it may be any. */
  @Nullable Set<String> columns() {
    Set<String> names = new HashSet<>();
    Set<String> tables = new HashSet<>();
    for (SyntaxNode node : nodes) {
      String type = node.text("type");
      if (Set.of("STAR", "POSITIONAL_REFERENCE", "PIVOT").contains(type)
          || node.text("ref_type").equals("NATURAL")
          || !node.texts("column_name_alias").isEmpty()) {
        return null;
      } else if (type.equals("BASE_TABLE")) {
        tables.addAll(List.of(lower(node.text("table_name")), lower(node.text("alias"))));
      }
      node.texts("column_names").forEach(name -> names.add(lower(name)));
      node.texts("using_columns").forEach(name -> names.add(lower(name)));
    }
    // A table's name stands for its whole row, and x.upper() is a function of the column x.
    Set<String> whole =
        nodes.stream()
            .map(node -> node.texts("column_names"))
            .filter(path -> path.size() == 1)
            .map(path -> lower(path.get(0)))
            .collect(toSet());
    for (SyntaxNode node : nodes) {
      if (node.has("function_name")) {
        whole.add(lower(node.text("schema")));
        names.addAll(List.of(lower(node.text("schema")), lower(node.text("catalog"))));
      }
    }
    whole.remove("");
    return whole.stream().anyMatch(tables::contains) ? null : names;
  }

  /** Returns whether the order of its rows decides which rows it has. */
  boolean dependsOnOrder() {
    return query().nodes("modifiers").stream()
        .anyMatch(it -> !it.text("type").equals("ORDER_MODIFIER"));
  }

  /**
   * Has the columns of its result, from left to right, settle whatever order it leaves open. A
   * query that only filters and computes is left to keep the order of its table.
   */
  void breakTiesInOrder(int columns) {
    List<SyntaxNode> byColumns =
        IntStream.rangeClosed(1, columns)
            .mapToObj(OrderByNodes::position)
            .map(OrderByNodes::by)
            .toList();
    SyntaxNode own = query().modifier("ORDER_MODIFIER").orElse(null);
    if (own != null) {
      own.nodes("orders").addAll(OrderByNodes.areAll(own) ? List.of() : byColumns);
    } else if (nodes.stream().anyMatch(RowOrder::isLostAt)) {
      SyntaxNode clause = OrderByNodes.emptyClause();
      clause.nodes("orders").addAll(byColumns);
      boolean afterDistinct = query().modifier("DISTINCT_MODIFIER").isPresent();
      query().nodes("modifiers").add(afterDistinct ? 1 : 0, clause);
    }
  }

  private void renameParameters(int values) {
    Set<String> found = new HashSet<>();
    for (SyntaxNode node : nodes) {
      if (node.text("class").equals("PARAMETER")) {
        found.add(node.text("identifier"));
        node.set("identifier", marker + node.text("identifier"));
      }
    }
    if (!found.equals(
        IntStream.rangeClosed(1, values).mapToObj(Integer::toString).collect(toSet()))) {
      throw new IllegalArgumentException(
          "The SQL has the parameters %s, but is given %d values. Write one ? for each, or $1, $2 and so on."
              .formatted(found.stream().sorted().map(name -> "$" + name).toList(), values));
    }
  }

  private String place(String text) {
    String position = root.text("position");
    if (position.isEmpty()) {
      return "";
    }
    String before = text.substring(0, Math.min(text.length(), Integer.parseInt(position)));
    return " at line %d, column %d"
        .formatted(
            before.chars().filter(it -> it == '\n').count() + 1,
            before.length() - before.lastIndexOf('\n'));
  }
}
