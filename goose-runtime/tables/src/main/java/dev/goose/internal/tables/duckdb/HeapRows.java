package dev.goose.internal.tables.duckdb;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.kernels.OrderKey;
import dev.goose.internal.tables.kernels.ParallelLoop;
import dev.goose.internal.tables.kernels.Partitions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a numbered relation that kernels read, and those that they add to it. Keys of any
 * type and number come as one hash for each row; {@link KernelStep} makes sure that no two keys
 * share one. Kernels that follow each other over the same partitions share all of this.
 */
public final class HeapRows {
  /**
   * What one kernel needs that earlier ones did not.
   *
   * @param count a query for how many positions there are, though a filter may have emptied some
   * @param transfer a statement that fills the inputs, if there are any
   * @param hashes a query for the distinct keys, each with its hash
   */
  public record Batch(
      String count,
      Database.Run transfer,
      String hashes,
      List<HeapColumn> inputs,
      List<HeapColumn> outputs) {}

  private final Sql sql;
  private final List<Term> keys;
  private final ResidentColumns.Hashes hashes;
  private final Map<Term, HeapColumn> inputs = new LinkedHashMap<>();
  private final Map<String, HeapColumn> outputs = new LinkedHashMap<>();
  private Relation relation;
  private boolean hashed;
  private @Nullable Partitions partitions;

  /** If the rows are {@code partitioned}, one that a filter dropped is given no hash. */
  public HeapRows(Sql sql, Relation relation, List<Term> keys, boolean partitioned) {
    this.sql = sql;
    // The query is run again for each kernel above it, which is cheap only if it sorts nothing.
    this.relation = relation.sorted() ? relation : relation.asSorted().asNumbered(sql);
    this.keys = keys;
    ResidentColumns.Hashes earlier =
        !partitioned && keys.size() == 1 && keys.get(0) instanceof Term.Field key
            ? this.relation.onHeap().hashes().get(key.name())
            : null;
    hashed = earlier != null;
    hashes =
        earlier != null
            ? earlier
            : new ResidentColumns.Hashes(new HeapColumn(ColumnType.LONG), "keys_" + sql.newAlias());
  }

  /** Returns the relation, with the outputs of the kernels so far. */
  public Relation relation() {
    return relation;
  }

  public HeapColumn hashes() {
    return hashes.column();
  }

  public HeapColumn input(Term term) {
    HeapColumn earlier =
        term instanceof Term.Field field ? relation.onHeap().values().get(field.name()) : null;
    return earlier != null
        ? earlier
        : inputs.computeIfAbsent(term, unused -> new HeapColumn(term.type()));
  }

  /** Returns what gives a key to sort by, once the inputs have been transferred. */
  public Supplier<OrderKey> input(SortKey key) {
    boolean nanIsNull =
        key.term() instanceof Term.Call call && call.operator() == Operator.NAN_TO_NULL;
    HeapColumn column = input(nanIsNull ? key.term().parts().get(0) : key.term());
    return () ->
        new OrderKey(column.cells(), key.term().type().isFloating(), nanIsNull, key.descending());
  }

  public HeapColumn output(String name, ColumnType type) {
    return outputs.computeIfAbsent(name, unused -> new HeapColumn(type));
  }

  /** Ends the planning of a kernel, after which the relation has some columns and its outputs. */
  public Batch finish(Collection<String> carried) {
    List<HeapColumn> filled = new ArrayList<>(hashed ? List.of() : List.of(hashes.column()));
    filled.addAll(inputs.values());
    Batch batch =
        new Batch(
            "SELECT count(*) FROM " + Objects.requireNonNull(relation.numbering()).table(),
            sql.run(transfer(), row -> {}),
            "%s FROM %s"
                .formatted(
                    Sql.select(Stream.concat(Stream.of(hash() + " AS h"), keyNames().stream())),
                    hashes.table()),
            filled,
            List.copyOf(outputs.values()));
    Stream<String> added =
        outputs.entrySet().stream()
            .map(it -> it.getValue().get(relation.position()) + " AS " + sql.alias(it.getKey()));
    String select = relation.select(Stream.concat(new TermSql(sql).columns(carried), added));
    relation = relation.then(select + relation.from(), onHeap(carried));
    hashed = true;
    inputs.clear();
    outputs.clear();
    return batch;
  }

  /** Returns the rows of each key, once the hashes have been transferred. */
  public Partitions partitions(ParallelLoop threads) {
    if (partitions == null) {
      partitions = new Partitions(hashes.column().cells(), threads);
    }
    return partitions;
  }

  private ResidentColumns onHeap(Collection<String> carried) {
    Map<String, HeapColumn> values = new HashMap<>(relation.onHeap().values());
    inputs.forEach(
        (term, column) -> {
          if (term instanceof Term.Field field) {
            values.put(field.name(), column);
          }
        });
    Map<String, ResidentColumns.Hashes> byKey = new HashMap<>(relation.onHeap().hashes());
    if (keys.size() == 1 && keys.get(0) instanceof Term.Field key) {
      byKey.put(key.name(), hashes);
    }
    ResidentColumns result = new ResidentColumns(values, byKey).only(carried);
    result.values().putAll(outputs);
    return result;
  }

  /**
   * Returns the statement that fills the inputs. It counts them only so that DuckDB evaluates each
   * put.
   */
  private String transfer() {
    TermSql terms = new TermSql(sql);
    String position = relation.position();
    List<String> puts =
        new ArrayList<>(hashed ? List.of() : List.of(hashes.column().put(position, hash())));
    inputs.forEach((term, column) -> puts.add(column.put(position, terms.of(term))));
    String counts = puts.stream().collect(joining(") + count(", "count(", ")"));
    if (hashed) {
      return "SELECT " + counts + relation.from();
    }
    List<String> names = keyNames();
    Stream<String> named =
        IntStream.range(0, keys.size())
            .mapToObj(
                i -> Sql.cast(terms.of(keys.get(i)), keys.get(i).type()) + " AS " + names.get(i));
    return "CREATE TEMP TABLE %s AS %s AS n FROM (%s%s)%s"
        .formatted(
            hashes.table(),
            Sql.select(Stream.concat(names.stream(), Stream.of(counts))),
            Sql.select(Stream.concat(Stream.of("*"), named)),
            relation.from(),
            Sql.clause(" GROUP BY ", names));
  }

  private List<String> keyNames() {
    return IntStream.range(0, keys.size()).mapToObj(i -> "k" + i).toList();
  }

  /** It is never zero, which is the hash at a position that has no row. */
  private String hash() {
    return "((hash(%s) >> 2)::BIGINT | 1)"
        .formatted(keys.isEmpty() ? "1" : String.join(", ", keyNames()));
  }
}
