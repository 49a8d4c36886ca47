package dev.goose.tables;

import dev.goose.internal.tables.expression.Frame;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.expression.Window;
import dev.goose.internal.tables.query.Plan;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table with a further column for each window in some terms. A window is thus computed at the
 * place where it was written, and every other operation sees only terms of one row.
 */
final class WindowPlanner<R extends Record> {
  private final Map<Window, Term.Field> columns = new HashMap<>();
  private final Set<String> names;
  private Table<R> table;

  WindowPlanner(Table<R> input, Collection<? extends Term> terms) {
    table = input;
    names = new LinkedHashSet<>(input.schema.names());
    while (true) {
      Map<List<Term>, Set<Window>> byPartition = new LinkedHashMap<>();
      terms.forEach(term -> findInnermost(replace(term), byPartition));
      if (byPartition.isEmpty()) {
        return;
      }
      byPartition.forEach(this::add);
    }
  }

  Table<R> table() {
    return table;
  }

  Plan plan() {
    return table.plan;
  }

  /** Returns a term that reads the new columns in place of its windows. */
  Term replace(Term term) {
    if (columns.isEmpty()) {
      return term;
    }
    Term rebuilt = term.withParts(this::replace);
    Term column = rebuilt instanceof Window window ? columns.get(window) : null;
    return column == null ? rebuilt : column;
  }

  Map<String, Term> replace(Map<String, Term> terms) {
    Map<String, Term> replaced = new LinkedHashMap<>(terms);
    replaced.replaceAll((name, term) -> replace(term));
    return replaced;
  }

  private void add(List<Term> partition, Set<Window> windows) {
    Set<String> carried = new LinkedHashSet<>(names);
    Map<String, Window> outputs = new LinkedHashMap<>();
    for (Window window : windows) {
      checkOrder(window);
      String name = window.toString();
      while (!names.add(name)) {
        name += "'";
      }
      outputs.put(name, window);
      columns.put(window, new Term.Field(name, window.type(), window.nullable()));
    }
    table = table.then(new Plan.Windows(table.plan, partition, outputs, carried));
  }

  private static void checkOrder(Window window) {
    List<SortKey> order = window.order();
    if (window.frame().kind() == Frame.Kind.TIME
        && (order.size() != 1 || !Temporal.hasDate(order.get(0).term().type()))) {
      throw new IllegalArgumentException(
          "'%s' rolls by time, so it needs orderBy with one column that has a date"
              .formatted(window));
    }
  }

  /** Collects the windows that hold no other, and returns whether the term has any window. */
  private static boolean findInnermost(Term term, Map<List<Term>, Set<Window>> found) {
    boolean inside = false;
    for (Term part : term.parts()) {
      inside |= findInnermost(part, found);
    }
    if (!inside && term instanceof Window window) {
      found.computeIfAbsent(window.partition(), unused -> new LinkedHashSet<>()).add(window);
      return true;
    }
    return inside;
  }
}
