package dev.goose.internal.tables.query;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.TermSql;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the cells of a wide row into rows of a narrow record, each with a name and a value. */
public record UnpivotColumns(Schema narrow, Term.Field name, Term.Field value) {
  /** Returns the components that are copied from the wide row. */
  public List<Term.Field> copied() {
    return narrow.fields().stream().filter(it -> !it.equals(name) && !it.equals(value)).toList();
  }

  /**
   * Returns a query for the narrow rows, in the order of the wide ones.
   *
   * @param cells the wide columns, by the names to give their rows
   */
  public String select(Sql sql, String from, Map<String, Term.Field> cells, Set<String> carried) {
    TermSql terms = new TermSql(sql);
    String names = sql.bind(cells.keySet().toArray(String[]::new));
    String values = terms.each(cells.values()).stream().collect(joining(", ", "[", "]"));
    Stream<String> pair =
        Stream.of(
            "unnest(" + names + ") AS " + terms.of(name),
            "unnest(" + values + ") AS " + terms.of(value));
    String rows = Sql.select(Stream.concat(terms.columns(carried), pair)) + from;
    return value.nullable()
        ? rows
        : "FROM (%s) WHERE %s IS NOT NULL".formatted(rows, terms.of(value));
  }
}
