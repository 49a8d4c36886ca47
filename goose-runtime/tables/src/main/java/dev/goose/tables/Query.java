package dev.goose.tables;

import static java.util.stream.Collectors.joining;

import dev.goose.storage.Journal;
import java.sql.SQLException;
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
    run(
        "read " + fields,
        (from, sql) ->
            Sql.select(fields.stream().map(field -> field.type().fetch(sql.alias(field.name()))))
                + from,
        row -> {
          for (int i = 0; i < values.length; i++) {
            values[i] = fields.get(i).type().read(row, i + 1);
          }
          action.accept(values);
        });
  }

  List<Term.Field> fields() {
    return fields;
  }

  /** Runs a statement, and returns what its operations took if a run wants to know. */
  Timings run(String purpose, Template template, Database.RowReader reader) {
    Set<Journal> journals = new LinkedHashSet<>();
    shares.forEach(share -> journals.add(share.journal()));
    journals.forEach(
        journal ->
            journal.explain(
                () ->
                    "Table query to "
                        + purpose
                        + System.lineSeparator()
                        + PlanText.of(written, optimised)));
    Timings timings = attempt(template, reader, !journals.isEmpty());
    journals.forEach(timings::reportTo);
    shares.forEach(share -> share.charge(timings.seconds()));
    return timings;
  }

  private Timings attempt(Template template, Database.RowReader reader, boolean timed) {
    while (true) {
      Sql sql = new Sql();
      String text = template.around(new Translation(sql, this::reading).from(optimised), sql);
      try (DuckDBConnection connection = Database.connect()) {
        if (timed) {
          Database.profile(connection);
        }
        Database.execute(connection, text, sql, reader);
        return timed
            ? Timings.of(connection.getProfilingInformation(ProfilerPrintFormat.JSON), sql)
            : Timings.NONE;
      } catch (SQLException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("A table query was interrupted");
        }
        if (!sql.report(e) && !recovers(e)) {
          throw new TableException(
              "A query on %s failed: %s"
                  .formatted(
                      optimised.scans().stream()
                          .map(scan -> scan.source().toString())
                          .distinct()
                          .limit(5)
                          .collect(joining(", ")),
                      Database.cause(e)),
              e);
        }
      }
    }
  }

  private boolean recovers(SQLException failure) {
    boolean any = false;
    for (Source.Reading reading : readings.values()) {
      any |= reading.recovers(failure);
    }
    return any;
  }

  private Source.Reading reading(Plan.Scan scan) {
    return readings.computeIfAbsent(scan, unused -> scan.source().open(scan.fields()));
  }
}
