package dev.goose.internal.tables.query;

import dev.goose.internal.tables.duckdb.Relation;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.TermSql;
import dev.goose.internal.tables.expression.Frame;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes windows as SQL, over rows that are numbered so that ties keep their order. */
final class WindowSql {
  private final TermSql terms;
  private final Relation input;

  WindowSql(Sql sql, Relation input) {
    terms = new TermSql(sql);
    this.input = input;
  }

  Relation of(Plan.Windows windows) {
    Stream<String> outputs =
        windows.outputs().entrySet().stream()
            .map(output -> value(output.getValue()) + " AS " + terms.sql().alias(output.getKey()));
    return new Relation(
        input.select(Stream.concat(terms.columns(windows.carried()), outputs)) + input.from(),
        false,
        input.numbering());
  }

  private String value(Window window) {
    String over = over(window);
    List<String> operands = terms.each(window.function().operands());
    List<String> conditions = new ArrayList<>();
    if (window.frame().least() > 0) {
      String count =
          window.operator() == Operator.CORRELATION
              ? "regr_count(" + String.join(", ", operands) + ")"
              : "count(" + operands.get(0) + ")";
      conditions.add(count + over + " >= " + window.frame().least());
    }
    boolean byTime = window.frame().kind() == Frame.Kind.TIME;
    if (byTime) {
      conditions.add(terms.of(window.order().get(0).term()) + " IS NOT NULL");
    }
    String value =
        window.operator().picksByPosition()
            ? "%s_value(%s%s IGNORE NULLS)%s"
                .formatted(
                    window.operator() == Operator.FIRST ? "first" : "last",
                    operands.get(0),
                    byTime ? totalOrder(window) : "",
                    over)
            : terms.call(window.function(), window.operator().ranks() ? clauses(window) : over);
    return conditions.isEmpty()
        ? value
        : "CASE WHEN " + String.join(" AND ", conditions) + " THEN " + value + " END";
  }

  private String over(Window window) {
    return " OVER (" + clauses(window) + ")";
  }

  private String clauses(Window window) {
    String partition = Sql.clause("PARTITION BY ", terms.each(window.partition()));
    Frame frame = window.frame();
    Operator operator = window.operator();
    return partition
        + switch (frame.kind()) {
          case ROWS -> totalOrder(window) + " ROWS " + (frame.extent() - 1) + " PRECEDING";
          case CUMULATIVE -> totalOrder(window) + " ROWS UNBOUNDED PRECEDING";
          case TIME -> {
            SortKey time = window.order().get(0);
            yield " ORDER BY epoch_us(%s)%s RANGE %s PRECEDING"
                .formatted(
                    terms.of(time.term()), time.descending() ? " DESC" : "", frame.extent() - 1);
          }
          case PARTITION -> {
            if (operator.ranks()) {
              yield Sql.clause(" ORDER BY ", terms.sortKeys(window.order()));
            } else if (operator.picksByPosition()) {
              yield totalOrder(window)
                  + " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";
            }
            yield operator.shifts() || operator.numbersRows() ? totalOrder(window) : "";
          }
        };
  }

  private String totalOrder(Window window) {
    List<String> keys = new ArrayList<>(terms.sortKeys(window.order()));
    keys.add(input.position());
    return Sql.clause(" ORDER BY ", keys);
  }
}
