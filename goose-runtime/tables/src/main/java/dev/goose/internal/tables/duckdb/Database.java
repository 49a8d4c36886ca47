package dev.goose.internal.tables.duckdb;

import com.sun.management.OperatingSystemMXBean;
import dev.goose.internal.storage.MachineLimits;
import dev.goose.internal.tables.kernels.ParallelLoop;
import dev.goose.tables.TableException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's one DuckDB, in memory, opened on first use. Having one lets any two tables be joined,
 * and keeps one pool of threads and one limit on memory however many runs there are. Both follow
 * the {@link MachineLimits}s that are open.
 */
public final class Database {
  private static final long POLL_MILLIS = 50;

  /** DuckDB recurses on its caller's stack, and an overflow in native code kills the JVM. */
  private static final long STACK_BYTES = 256L << 20;

  private static final ExecutorService CALLERS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(null, work, "goose-tables", STACK_BYTES);
            thread.setDaemon(true);
            return thread;
          });

  private static final String MEMORY_PROPERTY = "goose.tables.memory";
  private static final long MACHINE_BYTES =
      ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();

  /** With less, DuckDB has no room for the buffers that it cannot spill. */
  private static final long LEAST_BYTES_A_THREAD = 128L << 20;

  // Guarded by the class.
  private static @Nullable DuckDBConnection root;
  private static int threadsSet;
  private static long bytesSet;

  /** Takes each row of a result. */
  public interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  /** Stops a step, from another thread. */
  interface Stop {
    void now() throws SQLException;
  }

  /** Something to do on a connection. */
  public interface Action {
    /** Does it, first telling how to stop it. */
    void on(DuckDBConnection connection, Consumer<Stop> running) throws SQLException;
  }

  /**
   * A statement. The driver has its whole result before it gives the first row, so one that fails
   * can be run again. Its quicker way, chunk by chunk, ends early on an error, and does not report
   * it.
   */
  record Run(String text, List<Object> parameters, RowReader reader) implements Action {
    @Override
    public void on(DuckDBConnection connection, Consumer<Stop> running) throws SQLException {
      try (PreparedStatement statement = connection.prepareStatement(text)) {
        running.accept(statement::cancel);
        for (int i = 0; i < parameters.size(); i++) {
          Object value = parameters.get(i);
          statement.setObject(
              i + 1,
              value instanceof String[] list ? connection.createArrayOf("VARCHAR", list) : value);
        }
        if (statement.execute()) {
          try (ResultSet rows = statement.getResultSet()) {
            while (rows.next()) {
              reader.read(rows);
            }
          }
        }
      }
    }
  }

  private Database() {}

  /** Returns a new connection, which the caller must close. */
  public static synchronized DuckDBConnection connect() throws SQLException {
    if (root == null) {
      root = open();
    }
    limit(root);
    return root.duplicate();
  }

  /** Returns the threads for a kernel, which are as many as DuckDB has. */
  static ParallelLoop threads() {
    return new ParallelLoop(CALLERS, MachineLimits.mostThreads());
  }

  /** Has DuckDB time the operations of a connection's statements. */
  public static void profile(Connection connection) throws SQLException {
    set(connection, "enable_profiling = 'no_output'");
  }

  /** Runs a statement on a connection of its own. */
  public static void execute(String text, Sql sql, RowReader reader) throws SQLException {
    try (DuckDBConnection connection = connect()) {
      for (Action step : sql.steps(text, reader)) {
        execute(connection, step);
      }
    }
  }

  /** Takes a step on another thread, and waits. An interrupt stops it, and stays set. */
  public static void execute(DuckDBConnection connection, Action step) throws SQLException {
    AtomicReference<@Nullable Stop> running = new AtomicReference<>();
    Future<?> done =
        CALLERS.submit(
            () -> {
              step.on(connection, running::set);
              return null;
            });
    boolean interrupted = false;
    try {
      while (true) {
        try {
          done.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
          return;
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (TimeoutException e) {
          // The stop is repeated, since DuckDB forgets one that comes before the statement starts.

          cancel(interrupted ? running.get() : null);
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) Objects.requireNonNull(e.getCause());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns what DuckDB says went wrong, without the statement and the advice that follow. */
  public static String cause(Exception failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }

  private static void cancel(@Nullable Stop stop) {
    try {
      if (stop != null) {
        stop.now();
      }
    } catch (SQLException e) {
      // It has just finished.
    }
  }

  /** Gives DuckDB the most that any open Goose or worker allows, if that has changed. */
  private static void limit(Connection connection) throws SQLException {
    List<MachineLimits> allowances = MachineLimits.current();
    int threads = MachineLimits.mostThreads();
    long bytes = LEAST_BYTES_A_THREAD * threads;
    for (MachineLimits allowance : allowances) {
      bytes =
          Math.max(
              bytes, allowance.bytesOutsideHeap(MACHINE_BYTES, Runtime.getRuntime().maxMemory()));
    }
    if (threads != threadsSet) {
      set(connection, "threads = " + threads);
      threadsSet = threads;
    }
    if (bytes != bytesSet && System.getProperty(MEMORY_PROPERTY) == null) {
      try {
        set(connection, "memory_limit = '" + bytes + "B'");
        bytesSet = bytes;
      } catch (SQLException e) {
        // Running queries hold more than that. The next connection tries again.
      }
    }
  }

  private static void set(Connection connection, String setting) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET " + setting);
    }
  }

  private static DuckDBConnection open() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    String spill = System.getProperty("goose.tables.spill", System.getProperty("java.io.tmpdir"));
    Path folder;
    try {
      folder = Files.createTempDirectory(Files.createDirectories(Path.of(spill)), "goose-tables-");
    } catch (IOException e) {
      throw new TableException(
          "Cannot make a folder in " + spill + "; set goose.tables.spill to another: " + e, e);
    }
    settings.setProperty("temp_directory", folder.toString());
    String memory = System.getProperty(MEMORY_PROPERTY);
    if (memory != null) {
      settings.setProperty("memory_limit", memory);
    }
    DuckDBConnection connection =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    execute(connection, new Run("SET GLOBAL TimeZone = 'UTC'", List.of(), row -> {}));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> clear(folder), "goose-tables-exit"));
    return connection;
  }

  private static void clear(Path folder) {
    try (Stream<Path> spilt = Files.list(folder)) {
      spilt.forEach(file -> file.toFile().delete());
      Files.delete(folder);
    } catch (IOException e) {
      System.getLogger("dev.goose")
          .log(System.Logger.Level.WARNING, "Could not clear " + folder + ": " + e);
    }
  }
}
