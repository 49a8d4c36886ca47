package dev.goose.internal.history.store;

import dev.goose.history.Store;
import dev.goose.history.StoreException;
import dev.goose.history.StoreUrl;
import dev.goose.history.TaskStatistics;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Sample;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * A store in SQLite or PostgreSQL, which any number of programs may share.
 *
 * <p>Each execution counts exactly once. Its id is unique, so a resend adds nothing. The roll-up
 * marks rows and adds them to the aggregate in one transaction, so a crash leaves both done or
 * neither. Roll-ups take turns, a batch at a time, on the lock of the one row in {@code
 * goose_store}; look-ups never wait for it, and in PostgreSQL nor do inserts.
 */
public final class JdbcStore implements Store {
  /** An execution may have many measurements. */
  private static final int EXPIRED_FOR_EACH_NEW = 20;

  private final Dialect dialect;
  private final ConnectionPool connections;

  private JdbcStore(StoreUrl url) {
    dialect = Dialect.of(url);
    connections = new ConnectionPool(url, dialect);
  }

  /**
   * Opens a store, making or migrating its tables if need be.
   *
   * @throws StoreException if it cannot be opened, or belongs to a newer release
   */
  public static JdbcStore open(StoreUrl url) {
    JdbcStore store = new JdbcStore(url);
    store.connections.use(sql -> Migrations.migrate(sql, store.dialect, url));
    return store;
  }

  @Override
  public int add(List<ExecutionRow> rows) {
    return insert(rows, false);
  }

  @Override
  public int importRows(List<ExecutionRow> rows) {
    return insert(rows, true);
  }

  private int insert(List<ExecutionRow> rows, boolean imported) {
    return connections.use(
        sql -> {
          sql.begin();
          Migrations.checkedVersion(sql);
          int added = 0;
          for (int from = 0; from < rows.size(); from += RawTables.BATCH) {
            List<ExecutionRow> batch =
                rows.subList(from, Math.min(rows.size(), from + RawTables.BATCH));
            added += RawTables.insert(sql, imported ? RawTables.markImported(sql, batch) : batch);
          }
          sql.commit();
          return added;
        });
  }

  /** Also deletes raw rows that have outlived the retention period, faster than new ones come. */
  @Override
  public void rollUp() {
    connections.use(
        sql -> {
          long batches = 0;
          for (; RawTables.anyWaiting(sql); batches++) {
            sql.begin();
            sql.update("UPDATE goose_store SET schema_version = schema_version");
            Migrations.checkedVersion(sql);
            AggregateTable.add(sql, RawTables.claim(sql).values());
            sql.commit();
          }
          return expire(sql, 1 + EXPIRED_FOR_EACH_NEW * batches);
        });
  }

  /** Deletes up to so many batches of expired rows from each raw table, and returns how many. */
  private long expire(Sql sql, long mostBatches) throws SQLException {
    Migrations.checkedVersion(sql);
    long before = System.currentTimeMillis() - TimeUnit.DAYS.toMillis(retentionDays(sql));
    long batches = 0;
    while (batches < mostBatches && RawTables.expire(sql, dialect, before)) {
      batches++;
    }
    return batches;
  }

  @Override
  public Map<String, TaskStatistics> statistics(Collection<String> tasks) {
    return connections.use(sql -> AggregateTable.statistics(sql, tasks));
  }

  @Override
  public Map<String, TaskStatistics> statistics() {
    return connections.use(AggregateTable::allStatistics);
  }

  @Override
  public Map<String, Sample> samples(Collection<String> tasks) {
    return connections.use(sql -> AggregateTable.samples(sql, tasks));
  }

  /** Passes on every raw row that has not expired, in the order in which they were added. */
  public void export(Consumer<ExecutionRow> to) {
    for (NavigableMap<Long, ExecutionRow> rows = after(0);
        !rows.isEmpty();
        rows = after(rows.lastKey())) {
      rows.values().forEach(to);
    }
  }

  private NavigableMap<Long, ExecutionRow> after(long position) {
    return connections.use(sql -> RawTables.after(sql, position));
  }

  /** Returns how many days raw rows are kept after they are added. */
  public long retentionDays() {
    return connections.use(JdbcStore::retentionDays);
  }

  private static long retentionDays(Sql sql) throws SQLException {
    return sql.number("SELECT retention_days FROM goose_store").orElseThrow();
  }

  /** Sets how many days every user of this store keeps raw rows, and deletes any that are older. */
  public void retainFor(int days) {
    connections.use(sql -> sql.update("UPDATE goose_store SET retention_days = ?", days));
    rollUp();
    connections.use(sql -> expire(sql, Long.MAX_VALUE));
  }

  @Override
  public void close() {
    connections.close();
  }
}
