package dev.goose.tables;

import dev.goose.tables.kernels.AsOfKernel;
import dev.goose.tables.kernels.Partitions;
import java.util.ArrayList;
import java.util.List;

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
    HeapRows lefts = new HeapRows(sql, left, equal.stream().map(Plan.JoinKey::left).toList());
    HeapRows rights =
        new HeapRows(
            sql, withoutNulls(right, join, sql), equal.stream().map(Plan.JoinKey::right).toList());
    HeapColumn leftTimes = lefts.input(time.left());
    HeapColumn rightTimes = rights.input(time.right());
    List<HeapColumn> columns = new ArrayList<>();
    join.fromRight()
        .forEach(
            (name, field) -> {
              columns.add(rights.input(field));
              lefts.output(name, field.type());
            });
    Operator comparison = time.comparison();
    var search =
        new AsOfKernel.Search(
            time.looksBack(), comparison == Operator.AT_LEAST || comparison == Operator.AT_MOST);
    sql.prepare(
        new KernelStep(
            Timings.JOIN,
            sql,
            space,
            List.of(lefts, rights),
            threads ->
                new AsOfKernel(
                        new Partitions(rights.hashes().cells()),
                        rightTimes.asKey(false),
                        search,
                        threads)
                    .join(
                        lefts.hashes().cells(),
                        leftTimes.asKey(false),
                        columns.stream().map(HeapColumn::cells).toList(),
                        lefts.outputs().stream().map(HeapColumn::cells).toList(),
                        threads)));
    return lefts.result(join.fromLeft());
  }

  private static Relation withoutNulls(Relation right, Plan.Join join, Sql sql) {
    List<String> keys =
        new TermSql(sql).each(join.keys().stream().map(Plan.JoinKey::right).toList());
    return right.then(
        "SELECT *"
            + right.from()
            + " WHERE "
            + String.join(" IS NOT NULL AND ", keys)
            + " IS NOT NULL");
  }
}
