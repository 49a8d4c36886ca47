package dev.goose.tables;

import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.query.Plan;
import dev.goose.internal.tables.query.UnpivotColumns;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Plans an unpivot, and checks that the records fit. */
final class UnpivotPlanner {
  private UnpivotPlanner() {}

  static UnpivotColumns columns(Class<?> type, Column<?, String> name, Column<?, ?> value) {
    if (name.name().equals(value.name())) {
      throw new IllegalArgumentException(
          "'" + name + "' cannot hold both the names and the values");
    }
    Schema narrow = Schema.of(type);
    return new UnpivotColumns(narrow, narrow.field(name.name()), narrow.field(value.name()));
  }

  static <V extends Record> Table<V> of(Table<?> wide, Class<V> type, UnpivotColumns columns) {
    Schema narrow = columns.narrow();
    Term.Field name = columns.name();
    Term.Field value = columns.value();
    Set<String> carried = Term.columns(columns.copied());
    Map<String, Term> offered = new LinkedHashMap<>();
    Map<String, Term.Field> cells = new LinkedHashMap<>();
    for (Term.Field field : wide.schema.fields()) {
      if (carried.contains(field.name())) {
        offered.put(field.name(), field);
      } else if (field.type() == value.type()) {
        cells.put(field.name(), field);
      } else {
        throw new IllegalArgumentException(
            "%s.%s is %s, but '%s', which is unpivoted into it, is %s. Convert it, leave it out with select, or add it to %1$s."
                .formatted(narrow, value, value.type(), field, field.type()));
      }
    }
    if (cells.isEmpty()) {
      throw new IllegalArgumentException(
          "There is no column to unpivot, since " + narrow + " copies all those of " + wide.schema);
    }
    offered.putAll(Map.of(name.name(), name, value.name(), value));
    return wide.then(new Plan.Unpivot(wide.plan, columns, cells, carried)).shaped(type, offered);
  }
}
