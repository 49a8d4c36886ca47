package dev.goose.tables;

import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.query.Plan;
import dev.goose.internal.tables.usersql.SqlOperation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Plans a user's query over the tables that it reads. */
final class SqlPlanner {
  private SqlPlanner() {}

  static <R extends Record> Table<R> of(
      Class<R> type,
      String text,
      Map<String, ? extends Table<?>> tables,
      @Nullable Object[] values) {
    Map<String, Table<?>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    tables.forEach(
        (name, table) -> {
          if (!name.matches("[\\p{L}_][\\p{L}\\p{N}_]*") || byName.put(name, table) != null) {
            throw new IllegalArgumentException(
                "'%s' cannot name a table: use letters, digits and underscores, and names that differ in more than case"
                    .formatted(name));
          }
        });
    Schema schema = Schema.of(type);
    Map<String, Schema> schemas = new LinkedHashMap<>();
    byName.forEach((name, table) -> schemas.put(name, table.schema));
    SqlOperation operation = new SqlOperation(schema, text, schemas, values);
    List<Table<?>> read = new ArrayList<>();
    operation.inputs.forEach(input -> read.add(Objects.requireNonNull(byName.get(input.name()))));
    List<Plan> plans = read.stream().map(table -> table.plan).toList();
    return Table.over(type, new Plan.UserSql(plans, operation, schema.names()), read);
  }
}
