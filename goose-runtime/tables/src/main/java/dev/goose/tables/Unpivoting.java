package dev.goose.tables;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans the turning of a wide table's columns into rows of a narrow record. */
record Unpivoting(Schema narrow, Term.Field name, Term.Field value) {
  Unpivoting(Schema narrow, Column<?, String> name, Column<?, ?> value) {
    this(narrow, narrow.field(name.name()), narrow.field(value.name()));
    if (this.name.equals(this.value)) {
      throw new IllegalArgumentException(
          "'" + name + "' cannot hold both the names and the values");
    }
  }

  /** Returns the components that are copied from the wide row. */
  List<Term.Field> copied() {
    return narrow.fields().stream().filter(it -> !it.equals(name) && !it.equals(value)).toList();
  }

  /** Returns a plan for the narrow rows, in which {@link #offered} are the columns. */
  Plan of(Plan wide, List<Term.Field> fields) {
    Set<String> carried = Term.columns(copied());
    List<Term.Field> cells = fields.stream().filter(it -> !carried.contains(it.name())).toList();
    if (cells.isEmpty()) {
      throw new IllegalArgumentException(
          "There is no column to unpivot, since " + narrow + " copies all of " + fields);
    }
    for (Term.Field cell : cells) {
      if (cell.type() != value.type()) {
        throw new IllegalArgumentException(
            "%s.%s is %s, but '%s', which is unpivoted into it, is %s. Convert it, leave it out with select, or add it to %1$s."
                .formatted(narrow, value, value.type(), cell, cell.type()));
      }
    }
    return new Plan.Unpivot(wide, cells, name, value, new LinkedHashSet<>(carried));
  }

  Map<String, Term> offered(List<Term.Field> fields) {
    Map<String, Term> offered = new LinkedHashMap<>();
    fields.forEach(field -> offered.put(field.name(), field));
    offered.put(name.name(), name);
    offered.put(value.name(), value);
    return offered;
  }
}
