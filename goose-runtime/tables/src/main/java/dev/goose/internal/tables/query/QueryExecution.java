package dev.goose.internal.tables.query;

import dev.goose.internal.tables.duckdb.AppendStep;
import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.HeapSpace;
import dev.goose.internal.tables.duckdb.KernelStep;
import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.Timings;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.TableException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.duckdb.DuckDBConnection;
import org.duckdb.ProfilerPrintFormat;

/**
 * Runs an optimised plan. It tries the quickest way first, and writes the statement again whenever
 * a source or a kernel finds that it must take a slower one.
 */
final class QueryExecution {
  private final Plan plan;
  private final boolean timed;
  private final IdentityHashMap<Plan.Scan, Source.Reading> readings = new IdentityHashMap<>();
  private boolean onHeap = true;

  /** If {@code timed}, it measures each operation. */
  QueryExecution(Plan plan, boolean timed) {
    this.plan = plan;
    this.timed = timed;
  }

  Timings run(Query.Template template, Database.RowReader reader) {
    while (true) {
      Sql sql = new Sql();
      try (HeapSpace heap = new HeapSpace()) {
        SqlTranslator translation = new SqlTranslator(sql, this::reading, onHeap ? heap : null);
        return take(sql.steps(template.around(translation.from(plan, true), sql), reader), sql);
      } catch (HeapSpace.DeclinedException e) {
        onHeap = false;
      } catch (SQLException e) {
        stopIfInterrupted();
        if (!sql.report(e) && !Source.Reading.anyRecovers(readings.values(), e)) {
          List<String> sources =
              plan.scans().stream()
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

  private Timings take(List<Database.Action> steps, Sql sql) throws SQLException {
    List<Timings.Operation> operations = new ArrayList<>();
    try (DuckDBConnection connection = Database.connect()) {
      if (timed) {
        Database.profile(connection);
      }
      for (int i = 0; i < steps.size(); i++) {
        stopIfInterrupted();
        Database.Action step = steps.get(i);
        long start = System.nanoTime();
        Database.execute(connection, step);
        double seconds = (System.nanoTime() - start) / 1e9;
        if (step instanceof KernelStep kernel) {
          operations.add(kernel.timing(seconds));
        } else if (step instanceof AppendStep) {
          operations.add(new Timings.Operation(Timings.LOAD, seconds));
        } else if (timed) {
          String profile = connection.getProfilingInformation(ProfilerPrintFormat.JSON);
          operations.addAll(Timings.of(profile, sql, i < steps.size() - 1).operations());
        }
      }
    }
    return new Timings(operations);
  }

  private static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("A table query was interrupted");
    }
  }

  private Source.Reading reading(Plan.Scan scan, List<Term> conditions) {
    return readings.computeIfAbsent(scan, unused -> scan.source().open(scan.fields(), conditions));
  }
}
