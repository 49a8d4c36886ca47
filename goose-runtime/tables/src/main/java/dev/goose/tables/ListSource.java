package dev.goose.tables;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows from the heap, which are bound to a query as a list of text for each column. */
final class ListSource implements Source {
  private final Map<String, @Nullable String[]> columns = new HashMap<>();
  private final int size;

  ListSource(Schema schema, List<?> rows) {
    size = rows.size();
    for (Term.Field field : schema.fields()) {
      int position = columns.size();
      columns.put(
          field.name(),
          rows.stream()
              .map(row -> schema.value(row, position))
              .map(value -> value == null ? null : field.type().spell(value))
              .toArray(String[]::new));
    }
  }

  @Override
  public Reading open(List<Term.Field> fields) {
    return sql ->
        fields.isEmpty()
            ? "SELECT true FROM range(" + size + ")"
            : Sql.select(
                fields.stream()
                    .map(
                        field ->
                            Sql.cast(
                                    "unnest("
                                        + sql.bind(
                                            Objects.requireNonNull(columns.get(field.name())))
                                        + ")",
                                    field.type())
                                + " AS "
                                + sql.alias(field.name())));
  }

  @Override
  public String toString() {
    return "a list";
  }
}
