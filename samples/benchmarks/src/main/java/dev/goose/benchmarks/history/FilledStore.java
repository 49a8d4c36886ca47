package dev.goose.benchmarks.history;

import dev.goose.history.StoreUrl;
import dev.goose.internal.history.store.JdbcStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * A schema in PostgreSQL whose raw tables another program has filled: runs of 100 calls of each of
 * 10,000 tasks, with five CPU and five memory samples for each call.
 */
public final class FilledStore implements AutoCloseable {
  public static final int TASKS = 10_000;

  private static final int STEP = 100_000;

  private static final String FILL =
      """
      INSERT INTO goose_executions (id, task, run, input_bytes, seconds, output_bytes)
      SELECT lpad(n::text, 8, '0'), 'task' || n / 100 %% 10000, 'run' || n / 1000000,
             size, size / 1e6 * (1 + random()), size / 2
      FROM (SELECT n, round(1e6 * random()) AS size FROM generate_series(%1$d, %2$d) n) calls;
      INSERT INTO goose_cpu_measurements (execution_id, amount)
      SELECT lpad((n / 5)::text, 8, '0'), 4 * random() FROM generate_series(%1$d * 5, %2$d * 5 + 4) n;
      INSERT INTO goose_memory_measurements (execution_id, amount)
      SELECT lpad((n / 5)::text, 8, '0'), 1e9 * random() FROM generate_series(%1$d * 5, %2$d * 5 + 4) n
      """;

  /** Gives the figures that the aggregate does, by index all the way. */
  private static final String RAW_QUERY =
      """
      SELECT task, count(*), avg(seconds),
             percentile_disc(ARRAY[0.5, 0.9, 0.95, 0.99]) WITHIN GROUP (ORDER BY seconds),
             avg(cpu.mean), max(cpu.peak), avg(memory.mean), avg(memory.peak), max(memory.peak),
             avg(input_bytes), avg(output_bytes), avg(gpu_seconds)
      FROM goose_executions,
        LATERAL (SELECT avg(amount) AS mean, max(amount) AS peak
                 FROM goose_cpu_measurements WHERE execution_id = id) cpu,
        LATERAL (SELECT avg(amount) AS mean, max(amount) AS peak
                 FROM goose_memory_measurements WHERE execution_id = id) memory
      WHERE task = ANY (?) AND NOT failed
      GROUP BY task
      """;

  private final Connection connection;
  private final JdbcStore store;
  private final long executions;

  /** Opens or makes the schema for so many executions, in the database at a URL. */
  public FilledStore(String url, long executions) throws SQLException {
    this.executions = executions;
    String schema = "goose_benchmark_" + executions;
    String inSchema = url + (url.contains("?") ? "&" : "?") + "currentSchema=" + schema;
    connection = DriverManager.getConnection(inSchema);
    execute("CREATE SCHEMA IF NOT EXISTS " + schema);
    store = JdbcStore.open(StoreUrl.of(inSchema));
    execute("CREATE INDEX IF NOT EXISTS by_task ON goose_executions (task)");
    execute("SET jit = off"); // Compiling the raw query would take longer than it saves.
  }

  /** Adds rows and rolls them up until the store is full or time is up, and says if it is full. */
  public boolean fill(long deadlineNanos) throws SQLException {
    for (long rows = rows(); rows < executions; rows += STEP) {
      if (System.nanoTime() - deadlineNanos > 0) {
        System.out.printf("%,d of %,d executions are in; run again to go on%n", rows, executions);
        return false;
      }
      execute(FILL.formatted(rows, rows + STEP - 1));
      store.rollUp();
      if (rows + STEP >= executions) {
        execute("VACUUM ANALYZE goose_tasks, goose_executions");
        execute("ANALYZE goose_cpu_measurements, goose_memory_measurements");
      }
    }
    store.rollUp();
    return true;
  }

  public JdbcStore store() {
    return store;
  }

  /** Works out tasks' statistics from the raw tables, and returns how many tasks had any. */
  public int queryRawTables(List<String> tasks) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(RAW_QUERY)) {
      query.setArray(1, connection.createArrayOf("text", tasks.toArray()));
      try (ResultSet row = query.executeQuery()) {
        int found = 0;
        while (row.next()) {
          found++;
        }
        return found;
      }
    }
  }

  private long rows() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery("SELECT max(id)::bigint + 1 FROM goose_executions")) {
      row.next();
      return row.getLong(1);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    store.close();
    connection.close();
  }
}
