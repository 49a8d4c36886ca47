package dev.goose.internal.tables.usersql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.tables.TableException;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node of the tree that DuckDB's parser makes of a statement, which can be changed and written
 * back. Its fields are nodes, lists and JSON's scalars.
 */
final class SyntaxNode {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Map<String, SyntaxNode> MODELS = new ConcurrentHashMap<>();

  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  private SyntaxNode() {}

  /** Returns the root of some SQL's tree, which has its statements or else an error. */
  static SyntaxNode parse(String sql) {
    try (JsonParser in = JSON.createParser(call("json_serialize_sql", sql))) {
      in.nextToken();
      return (SyntaxNode) Objects.requireNonNull(read(in));
    } catch (IOException e) {
      throw new IllegalArgumentException("The SQL nests too deep: " + e.getMessage(), e);
    }
  }

  /** Returns a new tree for a fixed query, which is parsed only once. */
  static SyntaxNode model(String sql) {
    return MODELS
        .computeIfAbsent(sql, SyntaxNode::parse)
        .nodes("statements")
        .get(0)
        .node("node")
        .copy();
  }

  /** Returns the SQL of a root. */
  String toSql() {
    StringWriter json = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(json)) {
      write(this, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return call("json_deserialize_sql", json.toString());
  }

  boolean has(String field) {
    return fields.get(field) != null;
  }

  /** Returns a scalar as text, which is empty if there is none. */
  String text(String field) {
    return Objects.toString(fields.get(field), "");
  }

  SyntaxNode node(String field) {
    return (SyntaxNode) Objects.requireNonNull(fields.get(field), field);
  }

  /** Returns a list of nodes, which may be changed, or an empty list if there is none. */
  @SuppressWarnings("unchecked") // The caller knows the grammar.
  List<SyntaxNode> nodes(String field) {
    return fields.get(field) instanceof List<?> list ? (List<SyntaxNode>) list : List.of();
  }

  List<String> texts(String field) {
    return fields.get(field) instanceof List<?> list
        ? list.stream().map(String::valueOf).toList()
        : List.of();
  }

  void set(String field, Object value) {
    fields.put(field, value);
  }

  /** Returns a copy with another node in one field. */
  SyntaxNode with(String field, SyntaxNode node) {
    SyntaxNode copy = new SyntaxNode();
    copy.fields.putAll(fields);
    copy.fields.put(field, node);
    return copy;
  }

  void replaceWith(SyntaxNode other) {
    fields.clear();
    fields.putAll(other.fields);
  }

  /** Returns a copy that shares no node with this. */
  private SyntaxNode copy() {
    SyntaxNode copy = new SyntaxNode();
    fields.forEach((field, value) -> copy.fields.put(field, copyOf(value)));
    return copy;
  }

  boolean isQuery() {
    return text("type").endsWith("_NODE");
  }

  boolean isStar() {
    return text("type").equals("STAR");
  }

  /** Returns the name of the function that this calls, in lower case. */
  String function() {
    return Sql.lower(text("function_name"));
  }

  /** Returns a query's ORDER BY, DISTINCT or LIMIT, given the type of its node. */
  Optional<SyntaxNode> modifier(String type) {
    return nodes("modifiers").stream().filter(it -> it.text("type").equals(type)).findFirst();
  }

  /** Returns the nodes directly under this one. */
  List<SyntaxNode> children() {
    return fields.values().stream().flatMap(SyntaxNode::nodesIn).toList();
  }

  /** Returns this and every node under it. */
  List<SyntaxNode> all() {
    return descend(node -> true);
  }

  /** Returns this and the nodes under it, but for those of the queries inside it. */
  List<SyntaxNode> ownNodes() {
    return descend(node -> !node.isQuery());
  }

  private List<SyntaxNode> descend(Predicate<SyntaxNode> enters) {
    List<SyntaxNode> all = new ArrayList<>(List.of(this));
    for (int i = 0; i < all.size(); i++) {
      all.get(i).children().stream().filter(enters).forEach(all::add);
    }
    return all;
  }

  private static @Nullable Object copyOf(@Nullable Object value) {
    if (value instanceof List<?> list) {
      List<@Nullable Object> copy = new ArrayList<>();
      list.forEach(element -> copy.add(copyOf(element)));
      return copy;
    }
    return value instanceof SyntaxNode node ? node.copy() : value;
  }

  private static Stream<SyntaxNode> nodesIn(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().flatMap(SyntaxNode::nodesIn);
    }
    return value instanceof SyntaxNode node ? Stream.of(node) : Stream.empty();
  }

  private static String call(String function, String argument) {
    Sql sql = new Sql();
    String[] result = {""};
    try {
      Database.execute(
          "SELECT %s(%s::VARCHAR)".formatted(function, sql.bind(argument)),
          sql,
          row -> result[0] = row.getString(1));
    } catch (SQLException e) {
      throw new TableException("DuckDB could not parse the SQL: " + Database.cause(e), e);
    }
    return result[0];
  }

  private static @Nullable Object read(JsonParser in) throws IOException {
    switch (in.currentToken()) {
      case START_OBJECT -> {
        SyntaxNode node = new SyntaxNode();
        for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
          in.nextToken();
          node.fields.put(field, read(in));
        }
        return node;
      }
      case START_ARRAY -> {
        List<@Nullable Object> list = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          list.add(read(in));
        }
        return list;
      }
      case VALUE_NULL -> {
        return null;
      }
      case VALUE_STRING -> {
        return in.getText();
      }
      default -> {
        return in.currentToken().isBoolean() ? in.getBooleanValue() : in.getNumberValue();
      }
    }
  }

  private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
    if (value instanceof SyntaxNode node) {
      out.writeStartObject();
      for (Map.Entry<String, @Nullable Object> field : node.fields.entrySet()) {
        out.writeFieldName(field.getKey());
        write(field.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof List<?> list) {
      out.writeStartArray();
      for (Object element : list) {
        write(element, out);
      }
      out.writeEndArray();
    } else {
      out.writeObject(value);
    }
  }
}
