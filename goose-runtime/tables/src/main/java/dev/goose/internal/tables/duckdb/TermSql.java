package dev.goose.internal.tables.duckdb;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.TableException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes terms as SQL.
 *
 * @param prefix what goes before each column, such as {@code l.} on the left of a join
 */
public record TermSql(Sql sql, String prefix) {
  private static final int MOST_CONJUNCTS = 50;

  public TermSql(Sql sql) {
    this(sql, "");
  }

  public String of(Term term) {
    if (term instanceof Term.Field field) {
      return prefix + sql.alias(field.name());
    } else if (term instanceof Term.Literal literal) {
      return Sql.cast(sql.bind(literal.text()), literal.type());
    } else if (term instanceof Term.Values many) {
      return sql.values(
          List.of("member"),
          List.of(many.type()),
          sink -> {
            for (Object value : many.values()) {
              sink.add(column -> value);
            }
          });
    } else if (term instanceof Term.Required required) {
      String failure =
          sql.fail(
              "''",
              unused -> {
                throw new TableException(
                    "'%s' is null in some row, and %s cannot hold null. Filter such rows out, use orElse, or use a boxed type."
                        .formatted(required, required.destination()));
              });
      return "coalesce(" + of(required.term()) + ", " + failure + ")";
    }
    return call((Term.Call) term, "");
  }

  /** Writes a call whose operator also takes some SQL: a window's clause, or a row's position. */
  public String call(Term.Call call, String last) {
    String text = call.operator().sql(each(call.operands()), last);
    return call.type() == ColumnType.BOOLEAN ? "(" + text + ")" : Sql.cast(text, call.type());
  }

  public List<String> each(Collection<? extends Term> terms) {
    return terms.stream().map(this::of).toList();
  }

  public List<String> sortKeys(List<SortKey> keys) {
    return keys.stream().map(key -> of(key.term()) + (key.descending() ? " DESC" : "")).toList();
  }

  public Stream<String> columns(Collection<String> names) {
    return names.stream().map(name -> prefix + sql.alias(name));
  }

  public Stream<String> outputs(Map<String, Term> outputs) {
    return outputs.entrySet().stream()
        .map(output -> of(output.getValue()) + " AS " + sql.alias(output.getKey()));
  }

  /**
   * DuckDB's optimiser compares conditions in pairs, so a long list goes in parts that it cannot
   * split.
   */
  public String all(List<Term> conditions) {
    if (conditions.size() <= MOST_CONJUNCTS) {
      return conditions.stream().map(this::of).collect(joining(" AND "));
    }
    int half = conditions.size() / 2;
    return "coalesce(%s, false) AND coalesce(%s, false)"
        .formatted(
            all(conditions.subList(0, half)), all(conditions.subList(half, conditions.size())));
  }
}
