package dev.goose.tables;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a kernel reads of a numbered relation, and what it adds to it. Keys of any type and number
 * come as one hash for each row; {@link KernelStep} makes sure that no two keys share one.
 */
final class HeapRows {
  final Relation relation;

  private final Sql sql;
  private final List<Term> keys;
  private final HeapColumn hashes;
  private final Map<Term, HeapColumn> inputs = new LinkedHashMap<>();
  private final Map<String, HeapColumn> outputs = new LinkedHashMap<>();

  HeapRows(Sql sql, Relation relation, List<Term> keys) {
    this.sql = sql;
    // The query is run again for each kernel above it, which is cheap only if it sorts nothing.
    this.relation = relation.sorted() ? relation : relation.asSorted().asNumbered(sql);
    this.keys = keys;
    hashes = new HeapColumn(ColumnType.LONG);
  }

  HeapColumn hashes() {
    return hashes;
  }

  HeapColumn input(Term term) {
    return inputs.computeIfAbsent(term, unused -> new HeapColumn(term.type()));
  }

  HeapColumn output(String name, ColumnType type) {
    return outputs.computeIfAbsent(name, unused -> new HeapColumn(type));
  }

  List<HeapColumn> inputs() {
    return Stream.concat(Stream.of(hashes), inputs.values().stream()).toList();
  }

  List<HeapColumn> outputs() {
    return List.copyOf(outputs.values());
  }

  /** Returns a query for how many positions there are, some of which a filter may have emptied. */
  String positions() {
    return "SELECT count(*) FROM " + Objects.requireNonNull(relation.numbering()).table();
  }

  /** Returns the names that {@link #transfer} gives the keys. */
  List<String> keyNames() {
    return IntStream.range(0, keys.size()).mapToObj(i -> "k" + i).toList();
  }

  /** Returns SQL for the hash of the keys, which is never zero. */
  String hash() {
    return "((hash(%s) >> 2)::BIGINT | 1)"
        .formatted(keys.isEmpty() ? "1" : String.join(", ", keyNames()));
  }

  /** Returns a query that fills the inputs, and gives each distinct key and a count, {@code n}. */
  String transfer() {
    TermSql terms = new TermSql(sql);
    String position = relation.position();
    List<String> puts = new ArrayList<>(List.of(hashes.put(position, hash())));
    inputs.forEach((term, column) -> puts.add(column.put(position, terms.of(term))));
    String counts = puts.stream().collect(joining(") + count(", "count(", ") AS n"));
    Stream<String> named =
        IntStream.range(0, keys.size())
            .mapToObj(i -> Sql.cast(terms.of(keys.get(i)), keys.get(i).type()) + " AS k" + i);
    return "%s FROM (%s%s)%s"
        .formatted(
            Sql.select(Stream.concat(keyNames().stream(), Stream.of(counts))),
            Sql.select(Stream.concat(Stream.of("*"), named)),
            relation.from(),
            Sql.clause(" GROUP BY ", keyNames()));
  }

  /** Returns the relation with some of its columns, and the outputs. */
  Relation result(Iterable<String> carried) {
    List<String> columns = new ArrayList<>();
    carried.forEach(name -> columns.add(sql.alias(name)));
    outputs.forEach(
        (name, column) -> columns.add(column.get(relation.position()) + " AS " + sql.alias(name)));
    return relation.then(relation.select(columns.stream()) + relation.from());
  }
}
