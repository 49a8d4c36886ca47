package dev.goose.internal.tables.duckdb;

import dev.goose.internal.tables.expression.Term;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Those of a relation's columns that earlier kernels have in the heap, so that a later one need not
 * ask DuckDB for them again. They may also cover rows that a filter has since dropped.
 *
 * @param values columns' own cells, by name
 * @param hashes those of columns that were some partitions' only key
 */
public record ResidentColumns(Map<String, HeapColumn> values, Map<String, Hashes> hashes) {
  static final ResidentColumns NOTHING = new ResidentColumns(Map.of(), Map.of());

  /** Each row's hash of its keys, and the temporary table that lists the distinct keys. */
  record Hashes(HeapColumn column, String table) {}

  /** Returns what is left after a projection, under its names. */
  public ResidentColumns through(Map<String, Term> outputs) {
    return new ResidentColumns(renamed(values, outputs), renamed(hashes, outputs));
  }

  /** Returns this with only some columns. */
  ResidentColumns only(Collection<String> names) {
    ResidentColumns copy = new ResidentColumns(new HashMap<>(values), new HashMap<>(hashes));
    copy.values.keySet().retainAll(names);
    copy.hashes.keySet().retainAll(names);
    return copy;
  }

  private static <T> Map<String, T> renamed(Map<String, T> columns, Map<String, Term> outputs) {
    Map<String, T> result = new HashMap<>();
    outputs.forEach(
        (name, term) -> {
          T column = term instanceof Term.Field field ? columns.get(field.name()) : null;
          if (column != null) {
            result.put(name, column);
          }
        });
    return result;
  }
}
