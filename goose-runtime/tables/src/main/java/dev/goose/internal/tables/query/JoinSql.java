package dev.goose.internal.tables.query;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.tables.duckdb.Relation;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.TermSql;
import dev.goose.internal.tables.expression.Term;
import java.util.List;
import java.util.stream.Stream;

/** Writes a join as SQL. Its rows are in the order of the left side, and then of the right. */
record JoinSql(Sql sql, Plan.Join join) {
  /** Takes sides that are numbered, if the order of the result matters. */
  Relation of(Relation left, Relation right, boolean ordered) {
    TermSql lefts = new TermSql(sql, "l.");
    TermSql rights = new TermSql(sql, "r.");
    Stream<String> columns =
        Stream.concat(
            lefts.columns(join.fromLeft()),
            join.fromRight().entrySet().stream()
                .map(it -> rights.of(it.getValue()) + " AS " + sql.alias(it.getKey())));
    String from =
        "%s l %s JOIN (%s) r ON %s"
            .formatted(
                left.from(),
                join.kind().sql,
                join.kind() == Plan.Join.Kind.AS_OF ? withoutTies(right) : right.query(),
                join.keys().stream()
                    .map(
                        key ->
                            key.comparison()
                                .sql(List.of(lefts.of(key.left()), rights.of(key.right())), ""))
                    .collect(joining(" AND ")));
    if (!ordered) {
      return Relation.inAnyOrder(Sql.select(columns) + from);
    } else if (join.kind().repeatsRows()) {
      return Relation.inOrder(
          Sql.select(columns) + from + " ORDER BY " + left.position() + ", " + right.position());
    }
    return new Relation(left.select(columns) + from, false, left.numbering());
  }

  /** Of rows that are equally near, keeps the last if the join looks back, and else the first. */
  private String withoutTies(Relation right) {
    List<Term> keys = join.keys().stream().map(Plan.JoinKey::right).toList();
    return "SELECT *%s QUALIFY row_number() OVER (%s ORDER BY %s%s) = 1"
        .formatted(
            right.from(),
            Sql.clause("PARTITION BY ", new TermSql(sql).each(keys)),
            right.position(),
            join.keys().get(0).looksBack() ? " DESC" : "");
  }
}
