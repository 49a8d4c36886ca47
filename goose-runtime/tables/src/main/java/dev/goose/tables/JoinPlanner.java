package dev.goose.tables;

import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.query.Plan;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans a join, and finds the side that each component of its record comes from. */
final class JoinPlanner {
  private JoinPlanner() {}

  static <V extends Record> Table<V> of(
      Table<?> left,
      Table<?> right,
      Plan.Join.Kind kind,
      List<Plan.JoinKey> keys,
      Class<V> target) {
    Map<String, Term> offered = new LinkedHashMap<>();
    for (Term.Field field : left.schema.fields()) {
      offered.put(field.name(), orNull(field.name(), field, kind.keepsRight()));
    }
    Map<String, Term.Field> fromRight = new LinkedHashMap<>();
    for (Term.Field field : kind.pairsRows() ? right.schema.fields() : List.<Term.Field>of()) {
      String name = field.name();
      Term same = offered.putIfAbsent(name, orNull(name, field, kind.keepsLeft()));
      if (same == null) {
        fromRight.put(name, field);
      } else if (Schema.of(target).names().contains(name)) {
        if (keys.stream().noneMatch(key -> key.pairs(left.schema.field(name), field))) {
          throw new IllegalArgumentException(
              "Both %s and %s have '%s'. Leave it out of one with select, or rename it with derive."
                  .formatted(left.schema, right.schema, field));
        } else if (kind.keepsRight()) {
          Term.Field other = orNull("right " + name, field, true);
          fromRight.put(other.name(), field);
          offered.put(name, Term.Call.of(Operator.OR_ELSE, field.type(), List.of(same, other)));
        }
      }
    }
    var lefts = new WindowPlanner<>(left, keys.stream().map(Plan.JoinKey::left).toList());
    var rights = new WindowPlanner<>(right, keys.stream().map(Plan.JoinKey::right).toList());
    List<Plan.JoinKey> plain =
        keys.stream()
            .map(
                key ->
                    new Plan.JoinKey(
                        lefts.replace(key.left()), key.comparison(), rights.replace(key.right())))
            .toList();
    Set<String> fromLeft = new LinkedHashSet<>(left.schema.names());
    Plan join = new Plan.Join(lefts.plan(), rights.plan(), kind, plain, fromLeft, fromRight);
    return Table.over(target, join, List.of(lefts.table(), rights.table())).shaped(target, offered);
  }

  private static Term.Field orNull(String name, Term.Field field, boolean unmatched) {
    return new Term.Field(name, field.type(), field.nullable() || unmatched);
  }
}
