package dev.goose.internal.tables.query;

import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Records in the heap, of which a query is handed the columns that it reads. */
public final class ListSource implements Source {
  private final Schema schema;
  private final List<?> rows;

  private ListSource(Schema schema, List<?> rows) {
    this.schema = schema;
    this.rows = rows;
  }

  /** Refuses a decimal that does not fit now, where its maker can be seen. */
  public static ListSource of(Schema schema, List<?> rows) {
    for (Term.Field field : schema.fields()) {
      if (field.type() == ColumnType.DECIMAL) {
        rows.stream()
            .map(schema.accessor(field))
            .filter(Objects::nonNull)
            .forEach(field.type()::format);
      }
    }
    return new ListSource(schema, rows);
  }

  /** Returns one plan for the rows of several, if they all read lists in the same way. */
  static Optional<Plan> merged(List<Plan> parts) {
    if (parts.get(0) instanceof Plan.Filter first) {
      boolean alike =
          parts.stream()
              .allMatch(
                  part ->
                      part instanceof Plan.Filter filter
                          && filter.conditions().equals(first.conditions()));
      return alike
          ? merged(parts.stream().map(part -> part.inputs().get(0)).toList())
              .map(all -> new Plan.Filter(all, first.conditions()))
          : Optional.empty();
    }
    if (!(parts.get(0) instanceof Plan.Scan first && first.source() instanceof ListSource model)) {
      return Optional.empty();
    }
    List<Object> all = new ArrayList<>();
    for (Plan part : parts) {
      if (part instanceof Plan.Scan scan
          && scan.source() instanceof ListSource list
          && list.schema.equals(model.schema)
          && scan.fields().equals(first.fields())) {
        all.addAll(list.rows);
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(new Plan.Scan(new ListSource(model.schema, all), first.fields()));
  }

  @Override
  public Reading open(List<Term.Field> fields, List<Term> conditions) {
    if (fields.isEmpty()) {
      return sql -> "SELECT true FROM range(" + rows.size() + ")";
    }
    var accessors = fields.stream().map(schema::accessor).toList();
    return sql ->
        sql.values(
            fields.stream().map(field -> sql.alias(field.name())).toList(),
            fields.stream().map(Term.Field::type).toList(),
            sink -> {
              for (Object row : rows) {
                sink.add(column -> accessors.get(column).apply(row));
              }
            });
  }

  @Override
  public String toString() {
    return "a list";
  }
}
