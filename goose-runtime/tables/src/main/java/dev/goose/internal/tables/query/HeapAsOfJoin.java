package dev.goose.internal.tables.query;

import dev.goose.internal.tables.duckdb.HeapColumn;
import dev.goose.internal.tables.duckdb.HeapRows;
import dev.goose.internal.tables.duckdb.HeapSpace;
import dev.goose.internal.tables.duckdb.KernelStep;
import dev.goose.internal.tables.duckdb.Relation;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.TermSql;
import dev.goose.internal.tables.duckdb.Timings;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.kernels.AsOfKernel;
import dev.goose.internal.tables.kernels.OrderKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Has a kernel compute an as-of join, with the result that {@link JoinSql} would give. */
final class HeapAsOfJoin {
  private HeapAsOfJoin() {}

  static boolean canCompute(Plan.Join join) {
    return join.kind() == Plan.Join.Kind.AS_OF
        && HeapColumn.canHold(join.keys().get(0).left().type())
        && join.fromRight().values().stream().allMatch(it -> HeapColumn.canHold(it.type()));
  }

  static Relation of(Plan.Join join, Relation left, Relation right, Sql sql, HeapSpace space) {
    Plan.JoinKey time = join.keys().get(0);
    List<Plan.JoinKey> equal = join.keys().subList(1, join.keys().size());
    HeapRows lefts =
        new HeapRows(sql, left, equal.stream().map(Plan.JoinKey::left).toList(), false);
    HeapRows rights =
        new HeapRows(
            sql,
            withoutNulls(right, join, sql),
            equal.stream().map(Plan.JoinKey::right).toList(),
            true);
    Supplier<OrderKey> leftTimes = lefts.input(new SortKey(time.left(), false));
    Supplier<OrderKey> rightTimes = rights.input(new SortKey(time.right(), false));
    List<HeapColumn> columns = new ArrayList<>();
    List<HeapColumn> results = new ArrayList<>();
    join.fromRight()
        .forEach(
            (name, field) -> {
              columns.add(rights.input(field));
              results.add(lefts.output(name, field.type()));
            });
    Operator comparison = time.comparison();
    var search =
        new AsOfKernel.Search(
            time.looksBack(), comparison == Operator.AT_LEAST || comparison == Operator.AT_MOST);
    sql.prepare(
        new KernelStep(
            Timings.JOIN,
            space,
            List.of(lefts.finish(join.fromLeft()), rights.finish(List.of())),
            threads ->
                new AsOfKernel(rights.partitions(threads), rightTimes.get(), search, threads)
                    .join(
                        lefts.hashes().cells(),
                        leftTimes.get(),
                        columns.stream().map(HeapColumn::cells).toList(),
                        results.stream().map(HeapColumn::cells).toList(),
                        threads)));
    return lefts.relation();
  }

  private static Relation withoutNulls(Relation right, Plan.Join join, Sql sql) {
    List<String> keys =
        new TermSql(sql).each(join.keys().stream().map(Plan.JoinKey::right).toList());
    return right.where(String.join(" IS NOT NULL AND ", keys) + " IS NOT NULL");
  }
}
