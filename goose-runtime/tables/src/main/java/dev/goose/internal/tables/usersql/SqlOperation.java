package dev.goose.internal.tables.usersql;

import static dev.goose.internal.tables.duckdb.Sql.lower;
import static java.util.stream.Collectors.toSet;

import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.TermSql;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Header;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.TableException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A user's query with its tables and values, checked against the record that it must give. */
public final class SqlOperation {
  /** A table that the query reads, and the columns of it that the query names. */
  public record Input(String name, List<Term.Field> fields) {}

  public final List<Input> inputs = new ArrayList<>();

  private final String written;
  private final UserQuery query;
  private final List<Term.@Nullable Literal> values = new ArrayList<>();
  private final String inAnyOrder;
  private final String inOrder;
  private final Map<String, SqlColumn> columns = new HashMap<>();
  private final int width;

  public SqlOperation(
      Schema schema, String text, Map<String, Schema> tables, @Nullable Object[] given) {
    written = text.strip().replaceAll("\\s+", " ");
    Arrays.stream(given).forEach(value -> values.add(value == null ? null : literal(value)));
    query = new UserQuery(text, given.length);
    Set<String> offered =
        tables.values().stream()
            .flatMap(table -> table.names().stream().map(Sql::lower))
            .collect(toSet());
    PurityCheck.check(
        query.query(), tables.keySet().stream().map(Sql::lower).collect(toSet()), offered);
    Set<String> named = query.columns();
    tables.forEach(
        (name, table) -> {
          if (query.reads(name)) {
            List<Term.Field> fields =
                table.fields().stream()
                    .filter(field -> named == null || named.contains(lower(field.name())))
                    .toList();
            inputs.add(new Input(name, fields));
          }
        });
    // First as it was written, so that a message speaks of nothing that was added.
    String asWritten = query.text();
    width = matchColumns(schema, asWritten, tables);
    TieBreaker.breakTies(query.query(), offered);
    String settled = query.text();
    try {
      if (!settled.equals(asWritten)) {
        matchColumns(schema, settled, tables);
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The SQL has ties that GOOSE cannot settle, so its rows could change between runs. Give each table an alias that no column has, and have each window and ORDER BY read plain columns of a subquery.",
          e);
    }
    query.breakTiesInOrder(width);
    inOrder = query.text();
    inAnyOrder = query.dependsOnOrder() ? inOrder : settled;
  }

  /**
   * Returns a query for some columns of the result, under their aliases.
   *
   * @param from gives the FROM clause of each input, in which its columns go by their aliases
   */
  public String select(Sql sql, Set<String> wanted, IntFunction<String> from, boolean ordered) {
    List<String> outputs = new ArrayList<>();
    for (String name : wanted) {
      outputs.add(Objects.requireNonNull(columns.get(name)).value(sql) + " AS " + sql.alias(name));
    }
    return with(sql, inputs, from)
        + Sql.select(outputs.stream())
        + " FROM (%s) result(%s)"
            .formatted(
                bound(ordered ? inOrder : inAnyOrder, sql),
                String.join(", ", IntStream.range(0, width).mapToObj(SqlColumn::alias).toList()));
  }

  @Override
  public String toString() {
    return written;
  }

  /** Has DuckDB bind the query to empty tables, and returns how many columns it gives. */
  private int matchColumns(Schema schema, String text, Map<String, Schema> tables) {
    Sql sql = new Sql();
    // With every column, so that a misspelt one is answered with the right candidates.
    List<Input> whole = new ArrayList<>();
    tables.forEach((name, table) -> whole.add(new Input(name, table.fields())));
    String empty = with(sql, whole, i -> emptyTable(whole.get(i).fields(), sql));
    List<String> names = new ArrayList<>();
    List<String> types = new ArrayList<>();
    try {
      Database.execute(
          empty + "SELECT * FROM (DESCRIBE " + bound(text, sql) + ")",
          sql,
          row -> {
            names.add(row.getString(1));
            types.add(row.getString(2));
          });
      new Header(names)
          .positions(schema, "The SQL's result")
          .forEach((name, at) -> columns.put(name, SqlColumn.of(schema, name, at, types.get(at))));
    } catch (SQLException e) {
      String reason = String.valueOf(e.getMessage()).split("\\n\\s*LINE \\d+:", 2)[0];
      throw new IllegalArgumentException("The SQL does not fit its tables: " + reason.strip(), e);
    } catch (TableException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    return names.size();
  }

  private String bound(String text, Sql sql) {
    return query.bound(
        text,
        position -> {
          Term value = values.get(position);
          return value == null ? "NULL" : new TermSql(sql).of(value);
        });
  }

  private static String emptyTable(List<Term.Field> fields, Sql sql) {
    return " FROM (%s WHERE false)"
        .formatted(
            Sql.select(
                fields.stream()
                    .map(it -> Sql.cast("NULL", it.type()) + " AS " + sql.alias(it.name()))));
  }

  /** The user's names come last, so that none can hide a table that an input reads. */
  private static String with(Sql sql, List<Input> inputs, IntFunction<String> from) {
    List<String> definitions = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      String select =
          Sql.select(
              inputs.get(i).fields().stream()
                  .map(
                      it ->
                          Sql.cast(sql.alias(it.name()), it.type())
                              + " AS "
                              + Sql.quoted(it.name())));
      definitions.add(i, "\"input %s\" AS (%s%s)".formatted(i, select, from.apply(i)));
      definitions.add("%s AS (FROM \"input %s\")".formatted(Sql.quoted(inputs.get(i).name()), i));
    }
    return Sql.clause("WITH ", definitions) + " ";
  }

  private static Term.Literal literal(Object value) {
    Class<?> type =
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    return new Term.Literal(
        ColumnType.of(type)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "The SQL is given %s, a %s, but a value must be of a type that a column can have. Give a file or a collection as a table, from Table.parquet, Table.csv or Table.of."
                            .formatted(value, type.getSimpleName()))),
        value);
  }
}
