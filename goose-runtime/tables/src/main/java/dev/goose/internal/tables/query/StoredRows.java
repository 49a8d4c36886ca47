package dev.goose.internal.tables.query;

import dev.goose.internal.storage.Lease;
import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Relation;
import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.Timings;
import dev.goose.internal.tables.expression.Term;
import java.lang.ref.Cleaner;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Rows that DuckDB holds: outside the heap, and on disk if they do not fit in its memory. */
public final class StoredRows implements AutoCloseable {
  private static final AtomicLong NEXT = new AtomicLong();
  private static final Cleaner CLEANER = Cleaner.create();

  private final String table = "kept" + NEXT.incrementAndGet();
  private final String label;
  private final List<Term.Field> fields;
  private final Cleaner.Cleanable dropping;
  final Timings timings;

  /** Runs a query, and stores its rows until this is closed or unreachable. */
  public StoredRows(Query query, String label) {
    this.label = label;
    fields = query.fields();
    timings =
        query.run(
            "keep " + label + " " + fields,
            (from, sql) ->
                "CREATE TABLE "
                    + table
                    + " AS "
                    + Sql.select(
                        fields.stream()
                            .map(field -> sql.alias(field.name()) + " AS " + column(field)))
                    + from,
            row -> {});
    String name = table;
    dropping = CLEANER.register(this, () -> drop(name));
  }

  /** Returns a lease, with one holder, at whose end the rows are freed. */
  public Lease lease() {
    return new Lease(List.of()) {
      @Override
      protected void free() {
        close();
      }
    };
  }

  boolean has(Set<String> columns) {
    return Term.columns(fields).containsAll(columns);
  }

  public Plan scan() {
    return new Plan.Scan(new Rows(this, ""), fields);
  }

  /** Returns a plan for the rows from one position up to another. */
  public Plan scan(long from, long to) {
    return new Plan.Scan(new Rows(this, " WHERE rowid >= " + from + " AND rowid < " + to), fields);
  }

  /** Returns a plan's rows with their positions, if it only scans all of some stored rows. */
  static Optional<Relation> numbered(Plan plan, Sql sql) {
    if (!(plan instanceof Plan.Scan scan
        && scan.source() instanceof Rows rows
        && rows.where.isEmpty())) {
      return Optional.empty();
    }
    var numbering = new Relation.Numbering(sql.newAlias(), rows.stored.table);
    Stream<String> position = Stream.of("rowid AS " + numbering.column());
    String select = Sql.select(Stream.concat(rows.columns(scan.fields(), sql), position));
    return Optional.of(new Relation(select + " FROM " + numbering.table(), true, numbering));
  }

  @Override
  public void close() {
    dropping.clean();
  }

  private String column(Term.Field field) {
    return table + "_" + fields.indexOf(field);
  }

  private static void drop(String table) {
    try {
      Database.execute("DROP TABLE " + table, new Sql(), row -> {});
    } catch (SQLException e) {
      System.getLogger("dev.goose")
          .log(System.Logger.Level.WARNING, "Could not free a table: " + e);
    }
  }

  private record Rows(StoredRows stored, String where) implements Source {
    @Override
    public Reading open(List<Term.Field> wanted, List<Term> conditions) {
      return sql -> Sql.select(columns(wanted, sql)) + " FROM " + stored.table + where;
    }

    Stream<String> columns(List<Term.Field> wanted, Sql sql) {
      return wanted.stream()
          .map(
              field ->
                  sql.scanned(this, field, stored.column(field))
                      + " AS "
                      + sql.alias(field.name()));
    }

    @Override
    public String toString() {
      return "kept " + stored.label;
    }
  }
}
