package dev.goose.tables;

import static java.util.stream.Collectors.joining;

import dev.goose.storage.Journal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.duckdb.DuckDBConnection;
import org.duckdb.ProfilerPrintFormat;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a table: its plan is optimised, run, and reported to the runs that it came from.
 */
final class Query {
  private final Plan written;
  private final Plan optimised;
  private final List<Term.Field> fields;
  private final Set<Share> shares = new LinkedHashSet<>();
  private final IdentityHashMap<Plan.Scan, Source.Reading> readings = new IdentityHashMap<>();

  /** Writes the statement around a plan's FROM clause. */
  interface Template {
    String around(String from, Sql sql);
  }

  /** Prepares to read some columns, first computing any table on the way that is to be kept. */
  Query(Plan plan, List<Term.Field> fields) {
    this.fields = fields;
    written = plan;
    optimised =
        new Pushdown(
                (shared, columns) -> {
                  shares.add(shared.share());
                  return shared.share().read(columns);
                })
            .of(plan, Term.columns(fields));
  }

  /** Also reports to the run of a table that the plan does not read, as it is that table. */
  Query onBehalfOf(Share share) {
    shares.add(share);
    return this;
  }

  /** Passes on each row's values, in an array that is reused. */
  void fetch(Consumer<@Nullable Object[]> action) {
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
  void read(Database.RowReader reader) {
    run(
        "read " + fields,
        (from, sql) ->
            Sql.select(fields.stream().map(field -> field.type().fetch(sql.alias(field.name()))))
                + from,
        reader);
  }

  /** Returns a hash of the rows, whatever their order. */
  long checksum() {
    long[] checksum = {0};
    run(
        "checksum " + fields,
        false,
        (from, sql) ->
            fields.stream()
                    .map(field -> ", " + sql.alias(field.name()))
                    .collect(joining("", "SELECT (hash(sum(hash(0", "))) >> 1)::BIGINT"))
                + from,
        row -> checksum[0] = row.getLong(1));
    return checksum[0];
  }

  List<Term.Field> fields() {
    return fields;
  }

  /** Runs a statement, and returns what its operations took if a run wants to know. */
  Timings run(String purpose, Template template, Database.RowReader reader) {
    return run(purpose, true, template, reader);
  }

  private Timings run(
      String purpose, boolean ordered, Template template, Database.RowReader reader) {
    Set<Journal> journals = new LinkedHashSet<>();
    shares.forEach(share -> journals.add(share.journal()));
    journals.forEach(
        journal ->
            journal.explain(
                purpose + shares + optimised.shape(),
                () ->
                    "Table query to "
                        + purpose
                        + System.lineSeparator()
                        + PlanText.of(written, optimised)));
    Timings timings = attempt(ordered, template, reader, !journals.isEmpty());
    journals.forEach(timings::reportTo);
    shares.forEach(share -> share.charge(timings.seconds()));
    return timings;
  }

  private Timings attempt(
      boolean ordered, Template template, Database.RowReader reader, boolean timed) {
    while (true) {
      Sql sql = new Sql();
      String text =
          template.around(new Translation(sql, this::reading).from(optimised, ordered), sql);
      try (DuckDBConnection connection = Database.connect()) {
        if (timed) {
          Database.profile(connection);
        }
        List<Timings.Operation> operations = new ArrayList<>();
        List<Database.Step> steps = sql.steps(text, reader);
        for (int i = 0; i < steps.size(); i++) {
          Database.Step step = steps.get(i);
          if (Thread.currentThread().isInterrupted()) {
            throw interrupted();
          }
          Database.execute(connection, step);
          if (timed && step instanceof Database.Run) {
            String profile = connection.getProfilingInformation(ProfilerPrintFormat.JSON);
            operations.addAll(Timings.of(profile, sql, i < steps.size() - 1).operations());
          }
        }
        return new Timings(operations);
      } catch (SQLException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw interrupted();
        }
        if (!sql.report(e) && !recovers(e)) {
          List<String> sources =
              optimised.scans().stream()
                  .map(scan -> scan.source().toString())
                  .distinct()
                  .limit(5)
                  .toList();
          throw new TableException(
              "A query%s failed: %s".formatted(Sql.clause(" on ", sources), Database.cause(e)), e);
        }
      }
    }
  }

  private static CancellationException interrupted() {
    return new CancellationException("A table query was interrupted");
  }

  private boolean recovers(SQLException failure) {
    boolean any = false;
    for (Source.Reading reading : readings.values()) {
      any |= reading.recovers(failure);
    }
    return any;
  }

  private Source.Reading reading(Plan.Scan scan, List<Term> conditions) {
    return readings.computeIfAbsent(scan, unused -> scan.source().open(scan.fields(), conditions));
  }
}
