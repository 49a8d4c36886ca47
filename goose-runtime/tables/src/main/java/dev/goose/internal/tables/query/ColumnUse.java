package dev.goose.internal.tables.query;

import dev.goose.internal.storage.Demand;
import dev.goose.internal.tables.expression.Header;
import dev.goose.internal.tables.expression.Term;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Predicts which columns of a table will be read, from the code of its readers and of those that
 * they pass tables on to. It is only a guess: {@link SharedTable} reads again if it falls short.
 */
final class ColumnUse {
  private final Set<String> names = new HashSet<>();
  private final Set<Demand> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Demand.Reader> readers = new ArrayDeque<>();

  private ColumnUse() {}

  /** Returns those of some columns that are likely to be read. */
  static List<Term.Field> among(List<Term.Field> fields, Demand demand) {
    ColumnUse use = new ColumnUse();
    use.follow(demand);
    while (!use.readers.isEmpty()) {
      if (!use.add(use.readers.pop())) {
        return fields;
      }
    }
    return fields.stream().filter(it -> use.names.contains(Header.plain(it.name()))).toList();
  }

  private void follow(Demand demand) {
    if (seen.add(demand)) {
      readers.addAll(demand.tasks());
    }
  }

  /** Adds what a reader may use, and returns false if that may be anything. */
  private boolean add(Demand.Reader reader) {
    ColumnReferences code =
        reader.code().get().map(ColumnReferences::of).orElse(ColumnReferences.UNKNOWN);
    names.addAll(code.columns());
    List<Demand> results = reader.results().get();
    boolean passesOn = code.returnsTable() || results.size() > 1;
    if (passesOn) {
      results.forEach(this::follow);
    }
    boolean stored = passesOn && (reader.cached() || results.stream().anyMatch(Demand::requested));
    if (!stored && !code.readsRows()) {
      return true;
    } else if (!code.components().isEmpty()) {
      // The whole rows are likely those of a record that the code makes, and not of the table.
      names.addAll(code.components());
      return true;
    }
    List<String> view = reader.view();
    if (view != null) {
      view.forEach(name -> names.add(Header.plain(name)));
    }
    return view != null;
  }
}
