package dev.goose.internal.tables.query;

import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.storage.WorkLog;
import dev.goose.internal.tables.duckdb.Timings;
import dev.goose.internal.tables.expression.Term;
import java.util.List;
import java.util.Set;

/**
 * The choice between keeping a table for its readers and computing it again for each. History has a
 * cost for either way: the time of every query that read the table. A run that keeps also records
 * what the other way would have cost, from the time of computing the table once, so that no run
 * need try a way that may be far worse. Thread-safe.
 */
final class StoreOrRecompute {
  /** The columns to keep. */
  final List<Term.Field> fields;

  private final Plan plan;
  private final WorkLog log;
  private final String work;
  private final double inputBytes;
  private final double wholeEffort;
  private final boolean keeps;
  private double seconds;
  private double reads;
  private Timings storing = Timings.NONE;

  StoreOrRecompute(Plan plan, List<Term.Field> fields, Demand demand, WorkLog log) {
    this.fields = fields;
    this.plan = plan;
    this.log = log;
    Set<String> columns = Term.columns(fields);
    Plan whole = Pushdown.ignoringShares(plan, columns);
    wholeEffort = effort(whole);
    inputBytes = plan.inputBytes();
    // By its shape, so that what was learnt of other code is not applied.
    work =
        "goose:%s#%08x"
            .formatted(demand.task(), List.of(whole.shape(), columns, demand.readers()).hashCode());
    double kept = log.recall(work + ".keep", inputBytes);
    double again = log.recall(work + ".reread", inputBytes);
    boolean cheaperAgain = again < kept;
    keeps = !cheaperAgain;
    log.explain(
        work + keeps,
        () ->
            keeps
                ? "Table %s is kept for its readers, with %s".formatted(demand.name(), columns)
                : "Table %s is read again by each reader: history expects %s, against %s to keep it"
                    .formatted(
                        demand.name(),
                        Quantities.formatSeconds(again),
                        Quantities.formatSeconds(kept)));
  }

  boolean keeps() {
    return keeps;
  }

  /** Notes a reader, which by itself would scan only part of what the whole table does. */
  synchronized void read(Set<String> columns) {
    reads += effort(Pushdown.ignoringShares(plan, columns)) / wholeEffort;
  }

  synchronized void stored(Timings timings) {
    storing = timings;
  }

  synchronized void charge(double query) {
    seconds += query;
  }

  /** Tells history what this way cost, once the last reader is done. */
  synchronized void remember() {
    if (seconds == 0) {
      return;
    }
    if (keeps) {
      double computing = storing.seconds() - storing.keepingSeconds();
      log.remember(work + ".keep", inputBytes, seconds);
      log.remember(work + ".reread", inputBytes, seconds - storing.seconds() + reads * computing);
    } else {
      log.remember(work + ".reread", inputBytes, seconds);
    }
  }

  private static double effort(Plan optimised) {
    return optimised.scans().stream()
        .mapToDouble(scan -> scan.source().effort(scan.fields().size()))
        .sum();
  }
}
