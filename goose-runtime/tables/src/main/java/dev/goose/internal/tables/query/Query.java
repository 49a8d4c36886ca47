package dev.goose.internal.tables.query;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.storage.WorkLog;
import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.Timings;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Term;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a table: its plan is optimised, run, and reported to the runs that it came from.
 */
public final class Query {
  private final Plan written;
  private final Plan optimised;
  private final List<Term.Field> fields;
  private final Set<SharedTable> shares = new LinkedHashSet<>();
  private final Set<SharedTable> notComputed = new HashSet<>();
  private Optional<SharedTable> storing = Optional.empty();

  /** Writes the statement around a plan's FROM clause. */
  public interface Template {
    String around(String from, Sql sql);
  }

  /** Prepares to read some columns, first computing any table on the way that is to be kept. */
  public Query(Plan plan, List<Term.Field> fields) {
    this.fields = fields;
    written = plan;
    Pushdown.Storage storage =
        new Pushdown.Storage() {
          @Override
          public Optional<Plan> read(SharedTable share, Set<String> columns) {
            return noted(share, share.read(columns));
          }

          @Override
          public Optional<Plan> readGroups(SharedTable share, Plan.Group group) {
            return noted(share, share.readGroups(group));
          }
        };
    optimised = new Pushdown(storage).of(plan, Term.columns(fields));
  }

  /** Also reports to the run of a table that the plan does not read, as it is that table. */
  Query onBehalfOf(SharedTable share) {
    shares.add(share);
    storing = Optional.of(share);
    return this;
  }

  /** Passes on each row's values, in an array that is reused. */
  public void fetch(Consumer<@Nullable Object[]> action) {
    @Nullable Object[] values = new Object[fields.size()];
    read(
        row -> {
          for (int i = 0; i < values.length; i++) {
            values[i] = fields.get(i).type().read(row, i + 1);
          }
          action.accept(values);
        });
  }

  /** Passes on each row, whose values are in the forms that {@link ColumnType#read} takes. */
  public void read(Database.RowReader reader) {
    run(
        "read " + fields,
        (from, sql) ->
            Sql.select(fields.stream().map(field -> field.type().fetch(sql.alias(field.name()))))
                + from,
        reader);
  }

  /** Returns a hash of the rows and their order, which decides what a lag or a limit gives. */
  public long checksum() {
    long[] checksum = {0};
    run(
        "checksum " + fields,
        (from, sql) ->
            "SELECT (hash(sum(hashed)) >> 1)::BIGINT FROM (SELECT hash(row_number() OVER ()%s) AS hashed%s)"
                .formatted(
                    fields.stream().map(field -> ", " + sql.alias(field.name())).collect(joining()),
                    from),
        row -> checksum[0] = row.getLong(1));
    return checksum[0];
  }

  public List<Term.Field> fields() {
    return fields;
  }

  /** Runs a statement, and returns what its operations took if a run wants to know. */
  public Timings run(String purpose, Template template, Database.RowReader reader) {
    Set<WorkLog> logs = new LinkedHashSet<>();
    shares.forEach(share -> logs.add(share.log()));
    logs.forEach(
        log ->
            log.explain(
                purpose + shares + optimised.shape(),
                () ->
                    "Table query to "
                        + purpose
                        + System.lineSeparator()
                        + PlanText.of(written, optimised)));
    long start = System.nanoTime();
    // What the reader does with the rows is its own time.
    long[] firstRow = {0};
    Timings timings =
        new QueryExecution(optimised, !logs.isEmpty())
            .run(
                template,
                row -> {
                  firstRow[0] = firstRow[0] == 0 ? System.nanoTime() : firstRow[0];
                  reader.read(row);
                });
    if (!logs.isEmpty()) {
      long nanos = (firstRow[0] == 0 ? System.nanoTime() : firstRow[0]) - start;
      new TimeAttribution(written, storing, share -> !notComputed.contains(share))
          .charge(timings, nanos);
      logs.forEach(timings::reportTo);
      shares.forEach(share -> share.noteQuery(timings.seconds()));
    }
    return timings;
  }

  private Optional<Plan> noted(SharedTable share, Optional<Plan> stored) {
    shares.add(share);
    if (stored.isPresent()) {
      notComputed.add(share);
    }
    return stored;
  }
}
