package dev.goose.internal.tables.query;

import dev.goose.internal.tables.duckdb.HeapRows;
import dev.goose.internal.tables.duckdb.HeapSpace;
import dev.goose.internal.tables.duckdb.Relation;
import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.TermSql;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a plan that has been through {@link Pushdown} as SQL. Every table has one order, which
 * DuckDB keeps only through scans, filters and projections. Elsewhere it costs a numbering and a
 * sort, so it is kept only where something above can tell.
 */
final class SqlTranslator {
  private final Sql sql;
  private final TermSql terms;
  private final @Nullable HeapSpace heap;
  private final BiFunction<Plan.Scan, List<Term>, Source.Reading> readings;

  /** Takes the heap in which kernels may work, or null to leave everything to DuckDB. */
  SqlTranslator(
      Sql sql,
      BiFunction<Plan.Scan, List<Term>, Source.Reading> readings,
      @Nullable HeapSpace heap) {
    this.heap = heap;
    this.sql = sql;
    this.readings = readings;
    terms = new TermSql(sql);
  }

  /** Returns a FROM clause in which the plan's columns go by their aliases. */
  String from(Plan plan, boolean ordered) {
    return (ordered ? sorted(plan) : relation(plan, false)).from();
  }

  private Relation sorted(Plan plan) {
    return relation(plan, true).asSorted();
  }

  private Relation numbered(Plan plan) {
    return StoredRows.numbered(plan, sql).orElseGet(() -> relation(plan, true).asNumbered(sql));
  }

  private Relation numberedIf(boolean needed, Plan plan) {
    return needed ? numbered(plan) : relation(plan, false);
  }

  /** Returns a plan's rows, which are sorted or numbered if their order matters. */
  private Relation relation(Plan plan, boolean ordered) {
    if (plan instanceof Plan.Scan scan) {
      return scan(scan, List.of());
    } else if (plan instanceof Plan.Filter filter) {
      Relation input =
          filter.input() instanceof Plan.Scan scan
              ? scan(scan, filter.conditions())
              : relation(filter.input(), ordered);
      return input.where(terms.all(filter.conditions()));
    } else if (plan instanceof Plan.Project project) {
      Relation input = relation(project.input(), ordered);
      return input.then(
          input.select(terms.outputs(project.outputs())) + input.from(),
          input.onHeap().through(project.outputs()));
    } else if (plan instanceof Plan.Group group) {
      return group(group, ordered);
    } else if (plan instanceof Plan.Sort sort) {
      return ordered ? sort(sort) : relation(sort.input(), false);
    } else if (plan instanceof Plan.Limit limit) {
      return limit(limit);
    } else if (plan instanceof Plan.Windows windows) {
      return heap != null && HeapWindows.canCompute(windows)
          ? onHeap(windows, heap).relation()
          : new WindowSql(sql, numbered(windows.input())).of(windows);
    } else if (plan instanceof Plan.GroupingSets groups) {
      return groupingSets(groups);
    } else if (plan instanceof Plan.Distinct distinct) {
      return distinct(distinct, ordered);
    } else if (plan instanceof Plan.Unpivot unpivot) {
      String from = from(unpivot.input(), ordered);
      return new Relation(
          unpivot.unpivoting().select(sql, from, unpivot.cells(), unpivot.carried()),
          ordered,
          null);
    } else if (plan instanceof Plan.Join join) {
      return join(join, ordered);
    } else if (plan instanceof Plan.UserSql user) {
      IntFunction<String> inputs = i -> from(user.inputs().get(i), true);
      return new Relation(
          user.operation().select(sql, user.columns(), inputs, ordered), ordered, null);
    }
    String select = Sql.select(terms.columns(((Plan.Concat) plan).columns()));
    return new Relation(
        sql.concatenation(plan.inputs(), part -> select + from(part, ordered)), ordered, null);
  }

  private Relation scan(Plan.Scan scan, List<Term> conditions) {
    return Relation.inOrder(readings.apply(scan, conditions).select(sql));
  }

  private HeapRows onHeap(Plan.Windows windows, HeapSpace space) {
    HeapRows rows =
        windows.input() instanceof Plan.Windows inner
                && inner.partition().equals(windows.partition())
                && HeapWindows.canCompute(inner)
            ? onHeap(inner, space)
            : new HeapRows(sql, numbered(windows.input()), windows.partition(), true);
    HeapWindows.add(windows, rows, sql, space);
    return rows;
  }

  private Relation group(Plan.Group group, boolean ordered) {
    boolean byPosition =
        group.aggregates().values().stream().anyMatch(SqlTranslator::picksByPosition);
    Relation input = numberedIf(byPosition, group.input());
    TermSql inputs = new TermSql(sql, "t.");
    Stream<String> aggregates =
        group.aggregates().entrySet().stream()
            .map(
                it ->
                    inputs.call(
                            (Term.Call) it.getValue(),
                            picksByPosition(it.getValue()) ? input.position() : "")
                        + " AS "
                        + sql.alias(it.getKey()));
    // By position, since an aggregate may take the name of the column that it reads.
    List<String> keys =
        IntStream.rangeClosed(1, group.keys().size()).mapToObj(Integer::toString).toList();
    return new Relation(
        Sql.select(Stream.concat(inputs.each(group.keys()).stream(), aggregates))
            + input.from()
            + " t"
            + Sql.clause(" GROUP BY ", keys)
            + (ordered ? Sql.clause(" ORDER BY ", keys) : ""),
        ordered,
        null);
  }

  /** Any order of its rows will do, since they are only ever grouped again. */
  private Relation groupingSets(Plan.GroupingSets groups) {
    List<String> sets = new ArrayList<>();
    StringBuilder number = new StringBuilder("CASE");
    for (Set<Term.Field> set : groups.sets()) {
      number.append(" WHEN true");
      for (Term.Field key : groups.keys()) {
        number.append(" AND grouping(%s) = %s".formatted(terms.of(key), set.contains(key) ? 0 : 1));
      }
      number.append(" THEN ").append(sets.size());
      sets.add("(" + String.join(", ", terms.each(set)) + ")");
    }
    List<String> columns = new ArrayList<>(terms.each(groups.keys()));
    terms.outputs(groups.aggregates()).forEach(columns::add);
    columns.add(number + " END::BIGINT AS " + sql.alias(groups.number()));
    return Relation.inOrder(
        "%s%s GROUP BY GROUPING SETS (%s)"
            .formatted(
                Sql.select(columns.stream()),
                from(groups.input(), false),
                String.join(", ", sets)));
  }

  private Relation sort(Plan.Sort sort) {
    Relation input = numbered(sort.input());
    return Relation.inOrder(orderBy(input, sort.keys(), input.position()));
  }

  private Relation limit(Plan.Limit limit) {
    String rows;
    if (limit.input() instanceof Plan.Sort sort) {
      // Numbered as they pass, so that no more than the best rows so far are ever held.
      rows = orderBy(sorted(sort.input()), sort.keys(), "row_number() OVER ()");
    } else {
      rows = "SELECT *" + sorted(limit.input()).from();
    }
    return Relation.inOrder(rows + " LIMIT " + sql.bind(limit.rows()));
  }

  private String orderBy(Relation input, List<SortKey> keys, String position) {
    List<String> all = new ArrayList<>(terms.sortKeys(keys));
    all.add(position);
    return "SELECT *" + input.from() + Sql.clause(" ORDER BY ", all);
  }

  private Relation distinct(Plan.Distinct distinct, boolean ordered) {
    Relation input = numberedIf(ordered, distinct.input());
    List<String> columns = terms.each(distinct.columns());
    return new Relation(
        Sql.select(columns.stream())
            + input.from()
            + Sql.clause(" GROUP BY ", columns)
            + (ordered ? " ORDER BY min(" + input.position() + ")" : ""),
        ordered,
        null);
  }

  private Relation join(Plan.Join join, boolean ordered) {
    if (heap != null && HeapAsOfJoin.canCompute(join)) {
      return HeapAsOfJoin.of(join, numbered(join.left()), numbered(join.right()), sql, heap);
    }
    Relation left = numberedIf(ordered, join.left());
    Relation right =
        numberedIf(
            join.kind() == Plan.Join.Kind.AS_OF || (ordered && join.kind().repeatsRows()),
            join.right());
    return new JoinSql(sql, join).of(left, right, ordered);
  }

  private static boolean picksByPosition(Term aggregate) {
    return ((Term.Call) aggregate).operator().picksByPosition();
  }
}
