package dev.goose.tables;

import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.query.Plan;
import dev.goose.internal.tables.query.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table's rows, grouped by some columns. Null is a key like any other. */
public sealed class Groups<R extends Record> {
  final Table<R> table;
  final List<Term.Field> keys;

  Groups(Table<R> table, List<Term.Field> keys) {
    this.table = table;
    this.keys = keys;
  }

  /**
   * Returns a row for each group, in the order of the keys. Each component that is not given an
   * aggregate must be one of the keys.
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only copied.
  public final <V extends Record> Table<V> aggregate(
      Class<V> type, Aggregated<? super R, V>... columns) {
    Map<String, Term> aggregates = Assignment.byColumn(List.of(columns));
    Map<String, Term> offered = new LinkedHashMap<>();
    keys.forEach(key -> offered.put(key.name(), key));
    aggregates.forEach(
        (name, term) -> {
          if (offered.put(name, new Term.Field(name, term.type(), term.nullable())) != null) {
            throw new IllegalArgumentException(
                "'" + name + "' cannot be both a key and an aggregate");
          }
        });
    return table.grouped(keys, aggregates).shaped(type, offered);
  }

  /** Rows grouped by one column, of type {@code K}. */
  public static final class ByOne<R extends Record, K> extends Groups<R> {
    ByOne(Table<R> table, Term.Field key) {
      super(table, List.of(key));
    }

    /** Computes an aggregate for each key, and returns them in the order of the keys. */
    @SuppressWarnings("unchecked") // The column and the aggregate have these types.
    public <T> Map<K, T> toMap(Aggregate<? super R, T> aggregate) {
      Term.Field value = Table.resultOf(aggregate.term);
      Plan grouped = table.grouped(keys, Map.of(value.name(), aggregate.term)).plan;
      Map<K, T> map = new LinkedHashMap<>();
      new Query(grouped, List.of(keys.get(0), value)).fetch(row -> map.put((K) row[0], (T) row[1]));
      return Collections.unmodifiableMap(map);
    }

    /**
     * Computes each key's rows in one query, and returns them in the order of the keys. A task can
     * then fan out over them, with no query of its own.
     */
    @SuppressWarnings(
        "unchecked") // The column has this type, and every column's type is comparable.
    public Map<K, List<R>> rows() {
      var key = table.schema.accessor(keys.get(0));
      Map<K, List<R>> groups = new HashMap<>();
      for (R row : table.rows()) {
        groups.computeIfAbsent((K) key.apply(row), unused -> new ArrayList<>()).add(row);
      }
      Map<K, List<R>> sorted = new LinkedHashMap<>();
      groups.keySet().stream()
          .sorted(Comparator.nullsLast((a, b) -> ((Comparable<K>) a).compareTo(b)))
          .forEach(each -> sorted.put(each, List.copyOf(groups.get(each))));
      return Collections.unmodifiableMap(sorted);
    }
  }
}
