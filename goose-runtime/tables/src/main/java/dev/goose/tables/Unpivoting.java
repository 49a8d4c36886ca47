package dev.goose.tables;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the cells of a wide row into rows of a narrow record, each with a name and a value. */
record Unpivoting(Schema narrow, Term.Field name, Term.Field value) {
  static Unpivoting of(Class<?> type, Column<?, String> name, Column<?, ?> value) {
    if (name.name().equals(value.name())) {
      throw new IllegalArgumentException(
          "'" + name + "' cannot hold both the names and the values");
    }
    Schema narrow = Schema.of(type);
    return new Unpivoting(narrow, narrow.field(name.name()), narrow.field(value.name()));
  }

  /** Returns the components that are copied from the wide row. */
  List<Term.Field> copied() {
    return narrow.fields().stream().filter(it -> !it.equals(name) && !it.equals(value)).toList();
  }

  <V extends Record> Table<V> table(Table<?> wide, Class<V> type) {
    Set<String> carried = Term.columns(copied());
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
    return wide.then(new Plan.Unpivot(wide.plan, this, cells, carried)).shaped(type, offered);
  }

  /**
   * Returns a query for the narrow rows, in the order of the wide ones.
   *
   * @param cells the wide columns, by the names to give their rows
   */
  String select(Sql sql, String from, Map<String, Term.Field> cells, Set<String> carried) {
    TermSql terms = new TermSql(sql);
    String names = sql.bind(cells.keySet().toArray(String[]::new));
    String values = terms.each(cells.values()).stream().collect(joining(", ", "[", "]"));
    Stream<String> pair =
        Stream.of(
            "unnest(" + names + ") AS " + terms.of(name),
            "unnest(" + values + ") AS " + terms.of(value));
    String rows = Sql.select(Stream.concat(terms.columns(carried), pair)) + from;
    return value.nullable()
        ? rows
        : "FROM (%s) WHERE %s IS NOT NULL".formatted(rows, terms.of(value));
  }
}
