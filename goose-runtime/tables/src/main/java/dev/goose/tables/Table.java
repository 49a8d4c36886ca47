package dev.goose.tables;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Tabular;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.WorkLog;
import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.expression.Window;
import dev.goose.internal.tables.files.CsvSource;
import dev.goose.internal.tables.files.FileFormat;
import dev.goose.internal.tables.files.FileSet;
import dev.goose.internal.tables.files.ParquetSource;
import dev.goose.internal.tables.files.PartitionWriter;
import dev.goose.internal.tables.files.WideSource;
import dev.goose.internal.tables.query.ListSource;
import dev.goose.internal.tables.query.Plan;
import dev.goose.internal.tables.query.Plan.Join.Kind;
import dev.goose.internal.tables.query.PlanSize;
import dev.goose.internal.tables.query.PlanText;
import dev.goose.internal.tables.query.Pushdown;
import dev.goose.internal.tables.query.Query;
import dev.goose.internal.tables.query.SharedTable;
import dev.goose.internal.tables.query.StoredRows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of a record type, computed only when they are read, and then only as far as is needed. It is
 * immutable and thread-safe, and works inside a pipeline or outside one.
 *
 * <pre>{@code
 * Map<Integer, Double> totals =
 *     Table.parquet(file, Row.class)   // reads nothing
 *         .filter(Row.A.gt(3))         // still nothing
 *         .groupBy(Row.X)
 *         .toMap(Row.Z.sum());         // reads a, x and z
 * }</pre>
 *
 * <p>A method that returns a table does no work, and throws {@link IllegalArgumentException} if the
 * records do not fit. The others run a query, and throw {@link TableException} if it fails.
 */
@Tabular
@SuppressWarnings("varargs") // Each array is only copied.
public final class Table<R extends Record> extends Deferred {
  private static final int PRINTED_ROWS = 20;
  private static final int PAGE_ROWS = 100_000;

  final Plan plan;
  private final Class<R> type;
  final Schema schema;
  private final PlanSize size;

  private Table(Class<R> type, Plan plan, PlanSize size) {
    this.type = type;
    this.plan = plan;
    this.size = size;
    schema = Schema.of(type);
  }

  /** Returns the rows of a Parquet file, of those in a folder, or of those that match a glob. */
  public static <R extends Record> Table<R> parquet(Path path, Class<R> type) {
    return scan(type, new ParquetSource(new FileSet(path, "parquet"), Schema.of(type)));
  }

  /** Returns the rows of another task's Parquet file, which lives as long as they are needed. */
  public static <R extends Record> Table<R> parquet(DataFile file, Class<R> type) {
    return scan(type, new ParquetSource(new FileSet(file, "parquet"), Schema.of(type)));
  }

  /** Returns the rows of a CSV file, of those in a folder, or of those that match a glob. */
  public static <R extends Record> Table<R> csv(Path path, Class<R> type) {
    return csv(path, type, CsvFormat.STANDARD);
  }

  /** As {@link #csv(Path, Class)}, with values spelt another way. */
  public static <R extends Record> Table<R> csv(Path path, Class<R> type, CsvFormat format) {
    return scan(type, new CsvSource(new FileSet(path, "csv"), Schema.of(type), format.options()));
  }

  /** Returns the rows of another task's CSV file, which lives as long as they are needed. */
  public static <R extends Record> Table<R> csv(DataFile file, Class<R> type, CsvFormat format) {
    return scan(type, new CsvSource(new FileSet(file, "csv"), Schema.of(type), format.options()));
  }

  /**
   * Returns the cells of wide CSV files as rows, as {@link #unpivot} does, whatever columns they
   * have. A file with a date and a column for each symbol becomes rows of date, symbol and price.
   */
  public static <R extends Record> Table<R> unpivotCsv(
      Path path, Class<R> type, Column<R, String> name, Column<R, ?> value) {
    return unpivotCsv(path, type, name, value, CsvFormat.STANDARD);
  }

  /** As {@link #unpivotCsv(Path, Class, Column, Column)}, with values spelt another way. */
  public static <R extends Record> Table<R> unpivotCsv(
      Path path, Class<R> type, Column<R, String> name, Column<R, ?> value, CsvFormat format) {
    return scan(
        type, WideSource.csv(path, format.options(), UnpivotPlanner.columns(type, name, value)));
  }

  /** As {@link #unpivotCsv(Path, Class, Column, Column)}, for Parquet files. */
  public static <R extends Record> Table<R> unpivotParquet(
      Path path, Class<R> type, Column<R, String> name, Column<R, ?> value) {
    return scan(type, WideSource.parquet(path, UnpivotPlanner.columns(type, name, value)));
  }

  /** Returns a table of some records. */
  public static <R extends Record> Table<R> of(Class<R> type, Collection<R> rows) {
    return scan(type, ListSource.of(Schema.of(type), List.copyOf(rows)));
  }

  /** Returns the rows of some tables, one table after another. */
  public static <R extends Record> Table<R> concat(Class<R> type, Collection<Table<R>> tables) {
    Plan all =
        new Plan.Concat(tables.stream().map(table -> table.plan).toList(), Schema.of(type).names());
    return tables.isEmpty() ? of(type, List.of()) : over(type, all, tables);
  }

  /**
   * Returns the rows of one SELECT in DuckDB's SQL, whose columns are matched to the record's by
   * name. It may read only the tables and values given: no file, clock or random number.
   *
   * <pre>{@code
   * Table.sql(Placed.class, "select symbol, rank() over (order by z) as place from t where a > ?",
   *     Map.of("t", table), 3)
   * }</pre>
   *
   * @param values one for each {@code ?}, of a type that a column can have, or null
   */
  public static <R extends Record> Table<R> sql(
      Class<R> type,
      String query,
      Map<String, ? extends Table<?>> tables,
      @Nullable Object... values) {
    return SqlPlanner.of(type, query, tables, values);
  }

  /** Returns the rows for which a condition is true. */
  public Table<R> filter(Condition<R> condition) {
    var windows = new WindowPlanner<>(this, List.of(condition.term));
    return windows
        .table()
        .then(new Plan.Filter(windows.plan(), List.of(windows.replace(condition.term))));
  }

  /** Returns the columns that another record names. */
  @SuppressWarnings("unchecked") // The classes are the same.
  public <V extends Record> Table<V> select(Class<V> view) {
    return view.equals(type) ? (Table<V>) this : derive(view);
  }

  /**
   * Returns rows of another record: the columns given are computed, and the rest copied by name.
   */
  @SafeVarargs
  public final <V extends Record> Table<V> derive(Class<V> type, Derived<R, V>... columns) {
    Map<String, Term> offered = new LinkedHashMap<>();
    schema.fields().forEach(field -> offered.put(field.name(), field));
    offered.putAll(Assignment.byColumn(List.of(columns)));
    return shaped(type, offered);
  }

  /** Groups the rows by one column. */
  public <K> Groups.ByOne<R, K> groupBy(Column<R, K> key) {
    return new Groups.ByOne<>(this, schema.field(key.name()));
  }

  /** Groups the rows by several columns. */
  @SafeVarargs
  public final Groups<R> groupBy(Column<R, ?> first, Column<R, ?>... others) {
    return new Groups<>(this, fields(first, others));
  }

  /**
   * Returns a row for each pair of rows that match, in this table's order and then the other's.
   * Each component comes from the table that has a column of its name, which both may have only if
   * it is a key.
   */
  @SafeVarargs
  public final <S extends Record, V extends Record> Table<V> join(
      Table<S> other, Class<V> type, Match<R, S> on, Match<R, S>... andOn) {
    return JoinPlanner.of(this, other, Kind.INNER, keys(on.key, andOn), type);
  }

  /** As {@link #join}, but a row here that matches none is kept, with nulls for the other's. */
  @SafeVarargs
  public final <S extends Record, V extends Record> Table<V> leftJoin(
      Table<S> other, Class<V> type, Match<R, S> on, Match<R, S>... andOn) {
    return JoinPlanner.of(this, other, Kind.LEFT, keys(on.key, andOn), type);
  }

  /** As {@link #leftJoin}, followed by the other's rows that match none. A key is either side's. */
  @SafeVarargs
  public final <S extends Record, V extends Record> Table<V> fullJoin(
      Table<S> other, Class<V> type, Match<R, S> on, Match<R, S>... andOn) {
    return JoinPlanner.of(this, other, Kind.FULL, keys(on.key, andOn), type);
  }

  /**
   * As {@link #leftJoin}, but each row is paired with only the nearest of those that match. Of
   * several as near, it takes the last if it looks back, and the first if it looks ahead.
   *
   * <pre>{@code
   * trades.asOfJoin(quotes, Priced.class, TIME.atOrAfter(QUOTED), SYMBOL.matches(TICKER))
   * }</pre>
   */
  @SafeVarargs
  public final <S extends Record, V extends Record> Table<V> asOfJoin(
      Table<S> other, Class<V> type, AsOf<R, S> nearest, Match<R, S>... on) {
    return JoinPlanner.of(this, other, Kind.AS_OF, keys(nearest.key, on), type);
  }

  /** Returns the rows that match some row of another table. */
  @SafeVarargs
  public final <S extends Record> Table<R> semiJoin(
      Table<S> other, Match<R, S> on, Match<R, S>... andOn) {
    return JoinPlanner.of(this, other, Kind.SEMI, keys(on.key, andOn), type);
  }

  /** Returns the rows that match no row of another table, as one whose key is null never does. */
  @SafeVarargs
  public final <S extends Record> Table<R> antiJoin(
      Table<S> other, Match<R, S> on, Match<R, S>... andOn) {
    return JoinPlanner.of(this, other, Kind.ANTI, keys(on.key, andOn), type);
  }

  /** Returns the first of each set of equal rows. */
  public Table<R> distinct() {
    return then(new Plan.Distinct(plan, schema.fields()));
  }

  /** Returns the first row that has each value of some keys. Null is a key like any other. */
  @SafeVarargs
  public final Table<R> distinct(Expression<R, ?> key, Expression<R, ?>... others) {
    Numeric<R, Long, Long> place = new Numeric<>(Window.numbering(List.of()));
    return filter(place.over(oneOrMore(key, others).toList()).eq(1L));
  }

  /**
   * Turns columns into rows: each row gives one for each of its cells, with the column's name and
   * the cell's value. The new record's other components are copied by name, and are not turned. A
   * null cell gives no row if the value's component is a primitive.
   */
  public <V extends Record> Table<V> unpivot(
      Class<V> type, Column<V, String> name, Column<V, ?> value) {
    return UnpivotPlanner.of(this, type, UnpivotPlanner.columns(type, name, value));
  }

  /** Returns the rows in order. Those that tie on every key keep the order that they had. */
  @SafeVarargs
  public final Table<R> sort(Ordering<R> by, Ordering<R>... thenBy) {
    List<SortKey> keys = oneOrMore(by, thenBy).map(ordering -> ordering.key).toList();
    var windows = new WindowPlanner<>(this, keys.stream().map(SortKey::term).toList());
    keys = keys.stream().map(key -> key.with(windows::replace)).toList();
    return windows.table().then(new Plan.Sort(windows.plan(), keys));
  }

  /** Returns the first rows. */
  public Table<R> limit(long rows) {
    if (rows < 0) {
      throw new IllegalArgumentException("A limit cannot be negative, but is " + rows);
    }
    return then(new Plan.Limit(plan, rows));
  }

  /** Computes the rows. For more than the heap holds, use {@link #forEach}. */
  public List<R> rows() {
    return rowsOf(plan);
  }

  /** Computes the rows outside the heap, and then passes them on in order. */
  public void forEach(Consumer<? super R> action) {
    try (StoredRows stored = new StoredRows(query(), schema.toString())) {
      List<R> page;
      long from = 0;
      do {
        page = rowsOf(stored.scan(from, from + PAGE_ROWS));
        page.forEach(action);
        from += PAGE_ROWS;
      } while (page.size() == PAGE_ROWS);
    }
  }

  /** Computes the number of rows. */
  public long count() {
    return Objects.requireNonNull(get(Aggregate.count()));
  }

  /** Computes an aggregate of all the rows. */
  @SuppressWarnings("unchecked") // The aggregate has this type.
  public <T> @Nullable T get(Aggregate<? super R, T> aggregate) {
    Term.Field value = resultOf(aggregate.term);
    @Nullable Object[] result = new Object[1];
    new Query(grouped(List.of(), Map.of(value.name(), aggregate.term)).plan, List.of(value))
        .fetch(row -> result[0] = row[0]);
    return (T) result[0];
  }

  /** Computes a value for each row, which may be null. */
  @SuppressWarnings("unchecked") // The expression has this type.
  public <T> List<T> list(Expression<R, T> column) {
    List<T> values = new ArrayList<>();
    column(column.term).fetch(row -> values.add((T) row[0]));
    return Collections.unmodifiableList(values);
  }

  /** Computes an int for each row, and fails on a null. */
  public int[] ints(Expression<R, Integer> column) {
    IntStream.Builder values = IntStream.builder();
    column(Term.Required.of(column.term, "an int[]")).read(row -> values.add(row.getInt(1)));
    return values.build().toArray();
  }

  /** Computes a long for each row, and fails on a null. */
  public long[] longs(Expression<R, Long> column) {
    LongStream.Builder values = LongStream.builder();
    column(Term.Required.of(column.term, "a long[]")).read(row -> values.add(row.getLong(1)));
    return values.build().toArray();
  }

  /** Computes a double for each row, and fails on a null. */
  public double[] doubles(Expression<R, Double> column) {
    DoubleStream.Builder values = DoubleStream.builder();
    column(Term.Required.of(column.term, "a double[]")).read(row -> values.add(row.getDouble(1)));
    return values.build().toArray();
  }

  /** Writes a Parquet file, replacing any that is there once the new one is whole. */
  public void writeParquet(Path file) {
    FileFormat.PARQUET.write(query(), schema, file);
  }

  /**
   * Writes a folder of Hive partitions, such as {@code year=2024/part-0.parquet}, in each of which
   * the rows keep their order. It replaces all the partitions that were there, once the new ones
   * are whole, and refuses a folder that holds anything else.
   */
  @SafeVarargs
  public final void writeParquet(Path folder, Column<R, ?> partition, Column<R, ?>... within) {
    new PartitionWriter(plan, schema, fields(partition, within)).write(folder);
  }

  /** Writes a CSV file that reads back the same, replacing any as {@link #writeParquet} does. */
  public void writeCsv(Path file) {
    FileFormat.CSV.write(query(), schema, file);
  }

  /** As {@link #writeCsv}, with an apostrophe before any text that would be run as a formula. */
  public void writeCsvForSpreadsheet(Path file) {
    FileFormat.SPREADSHEET.write(query(), schema, file);
  }

  /** Computes the first rows, and lays them out under their columns' names. */
  public String format(int rows) {
    TextTable text = new TextTable(schema.fields());
    limit(rows + 1L).query().fetch(text::add);
    return text.first(rows);
  }

  /** Prints the first 20 rows. */
  public void print() {
    System.out.println(format(PRINTED_ROWS));
  }

  /** Returns the operations before and after optimisation, and runs none of them. */
  public String explain() {
    return this
        + System.lineSeparator()
        + PlanText.of(plan, Pushdown.ignoringShares(plan, schema.names()));
  }

  /** Names the record and its columns, and computes nothing. */
  @Override
  public String toString() {
    return "Table<" + schema + ">" + schema.names();
  }

  @Override
  public Collection<?> sources() {
    List<Object> sources = new ArrayList<>();
    for (Plan operation : plan.operations(Plan.Shared.class::isInstance)) {
      if (operation instanceof Plan.Shared shared) {
        sources.addAll(shared.share().leases());
      } else if (operation instanceof Plan.Scan scan) {
        scan.source().files().ifPresent(files -> sources.add(files.origin()));
      }
    }
    return sources;
  }

  /**
   * For the runtime alone.
   *
   * @hidden
   */
  @Override
  public Held hold(Demand demand, List<Lease> sources, WorkLog log) {
    if (size.isLarge()) {
      // A table that is carried from key to key would otherwise grow past the limit.
      StoredRows rows = new StoredRows(query(), demand.name());
      Lease lease = rows.lease();
      Held held =
          new Table<>(type, rows.scan(), PlanSize.OF_SCAN).hold(demand, List.of(lease), log);
      lease.release();
      return held;
    }
    SharedTable share = SharedTable.of(plan, schema, demand, sources, log);
    return new Held(then(new Plan.Shared(plan, share)), share);
  }

  /**
   * For the runtime alone.
   *
   * @hidden
   */
  @Override
  public long checksum(@Nullable Set<String> view) {
    return new Query(
            plan,
            schema.fields().stream()
                .filter(each -> view == null || view.contains(each.name()))
                .toList())
        .checksum();
  }

  /**
   * For the runtime alone.
   *
   * @hidden
   */
  @Override
  public Reopener save(Path file) {
    writeParquet(file);
    return new Saved(type);
  }

  private record Saved(Class<? extends Record> type) implements Reopener {
    @Override
    public Deferred open(Path file) {
      return parquet(file, type);
    }
  }

  Table<R> then(Plan operation) {
    return new Table<>(type, operation, size.under(operation));
  }

  /** Returns rows of a record, each of whose components takes the term offered under its name. */
  <V extends Record> Table<V> shaped(Class<V> target, Map<String, Term> offered) {
    Map<String, Term> outputs = new LinkedHashMap<>();
    for (Term.Field field : Schema.of(target).fields()) {
      Term term = offered.get(field.name());
      String component = target.getSimpleName() + "." + field;
      if (term == null) {
        throw new IllegalArgumentException(
            "Nothing gives %s: the columns here are %s".formatted(component, offered.keySet()));
      } else if (term.type() != field.type()) {
        throw new IllegalArgumentException(
            "%s is %s, but the column of that name is %s"
                .formatted(component, field.type(), term.type()));
      }
      outputs.put(field.name(), field.nullable() ? term : Term.Required.of(term, component));
    }
    var windows = new WindowPlanner<>(this, outputs.values());
    return over(
        target,
        new Plan.Project(windows.plan(), windows.replace(outputs)),
        List.of(windows.table()));
  }

  /** Returns a table whose columns are the keys and the aggregates, whatever its record says. */
  Table<R> grouped(List<Term.Field> keys, Map<String, Term> aggregates) {
    var windows = new WindowPlanner<>(this, aggregates.values());
    return windows.table().then(new Plan.Group(windows.plan(), keys, windows.replace(aggregates)));
  }

  /** Returns the result of an operation on one or more tables. */
  static <R extends Record> Table<R> over(
      Class<R> type, Plan operation, Collection<? extends Table<?>> inputs) {
    PlanSize all =
        inputs.stream()
            .map((Table<?> input) -> input.size)
            .reduce(PlanSize::beside)
            .orElse(PlanSize.OF_SCAN);
    return new Table<>(type, operation, all.under(operation));
  }

  /**
   * Returns a column to hold a term's value. Unless the term is a column, no other has its name.
   */
  static Term.Field resultOf(Term term) {
    return new Term.Field(term.toString(), term.type(), term.nullable());
  }

  private List<Term.Field> fields(Column<R, ?> first, Column<R, ?>[] others) {
    return oneOrMore(first, others).map(key -> schema.field(key.name())).distinct().toList();
  }

  private Query query() {
    return new Query(plan, schema.fields());
  }

  private List<R> rowsOf(Plan rows) {
    List<R> records = new ArrayList<>();
    new Query(rows, schema.fields()).fetch(values -> records.add(type.cast(schema.row(values))));
    return Collections.unmodifiableList(records);
  }

  private Query column(Term term) {
    Term.Field value = resultOf(term);
    var windows = new WindowPlanner<>(this, List.of(term));
    Map<String, Term> outputs = Map.of(value.name(), windows.replace(term));
    return new Query(new Plan.Project(windows.plan(), outputs), List.of(value));
  }

  private static <R extends Record> Table<R> scan(Class<R> type, Source source) {
    return new Table<>(type, new Plan.Scan(source, Schema.of(type).fields()), PlanSize.OF_SCAN);
  }

  private static List<Plan.JoinKey> keys(Plan.JoinKey first, Match<?, ?>[] others) {
    return Stream.concat(Stream.of(first), Arrays.stream(others).map(match -> match.key)).toList();
  }

  private static <T> Stream<T> oneOrMore(T first, T[] others) {
    return Stream.concat(Stream.of(first), Arrays.stream(others));
  }
}
