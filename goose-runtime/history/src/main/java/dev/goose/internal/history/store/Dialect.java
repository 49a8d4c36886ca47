package dev.goose.internal.history.store;

import dev.goose.history.StoreUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;

/** All that differs between the two databases. */
enum Dialect {
  SQLITE {
    @Override
    Connection connect(StoreUrl url) throws SQLException {
      Optional<Path> file = url.file();
      Path folder = file.isPresent() ? file.get().toAbsolutePath().getParent() : null;
      if (folder != null && !Files.isDirectory(folder)) {
        try {
          Files.createDirectories(folder);
        } catch (IOException e) {
          throw new SQLException("the folder " + folder + " cannot be made", e);
        }
      }
      Properties properties = new Properties();
      properties.setProperty("busy_timeout", Integer.toString(LOCK_WAIT_MILLIS));
      // A transaction that read first could not wait for the write lock; it would fail at once.
      properties.setProperty("transaction_mode", "IMMEDIATE");
      properties.setProperty("synchronous", "NORMAL");
      // Ids fall at random in four indexes. Pages are only allocated as they are needed.
      properties.setProperty("cache_size", "-65536");
      properties.setProperty("jdbc.get_generated_keys", "false");
      return JDBC.createConnection(url.address(), properties);
    }

    /**
     * Write-ahead logging lets one JVM read while another writes, and lasts with the file. It works
     * through shared memory, so two machines that used it on one file would corrupt it.
     */
    @Override
    void prepareToMigrate(Sql sql, StoreUrl url) throws SQLException {
      if (url.file().isPresent() && isOnNetwork(url.file().get())) {
        return;
      }
      long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LOCK_WAIT_MILLIS);
      while (true) {
        try {
          sql.execute("PRAGMA journal_mode = WAL");
          return;
        } catch (SQLException e) {
          // This is the one statement that ignores the busy timeout.
          if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code
              || System.nanoTime() > deadline) {
            throw e;
          }
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
      }
    }

    @Override
    String render(String sql) {
      return sql.replace("${serial}", "INTEGER")
          .replace("${bytes}", "BLOB")
          .replace("${now}", "CAST(strftime('%s', 'now') AS BIGINT) * 1000")
          .replace("${rowid}", "rowid")
          .replace("${lock schema}", "SELECT 1")
          .replace("${find schema}", "SELECT 1 FROM sqlite_master WHERE name = 'goose_store'");
    }
  },

  POSTGRESQL {
    @Override
    Connection connect(StoreUrl url) throws SQLException {
      // DriverManager would first load every other driver, and fail if one of those cannot be.
      Driver driver;
      try {
        driver =
            Class.forName("org.postgresql.Driver")
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
      } catch (ReflectiveOperationException e) {
        throw new SQLException(
            "PostgreSQL's driver is not on the class path; add org.postgresql:postgresql", e);
      }
      // Defaults only: the URL's own options win.
      Properties properties = url.credentials();
      properties.setProperty("ApplicationName", "goose");
      properties.setProperty("connectTimeout", "3");
      properties.setProperty("loginTimeout", "5");
      properties.setProperty("socketTimeout", "120");
      Connection connection = driver.connect(url.address(), properties);
      try {
        new Sql(connection).script(POSTGRESQL_SETTINGS);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        return connection;
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    }

    @Override
    String render(String sql) {
      return sql.replace("${serial}", "BIGINT GENERATED ALWAYS AS IDENTITY")
          .replace("${bytes}", "BYTEA")
          .replace("${now}", "CAST(extract(epoch FROM now()) * 1000 AS BIGINT)")
          .replace("${rowid}", "ctid")
          .replace("${lock schema}", "SELECT pg_advisory_xact_lock(hashtext('goose_store'))")
          .replace(
              "${find schema}",
              "SELECT 1 FROM pg_tables"
                  + " WHERE tablename = 'goose_store' AND schemaname = ANY (current_schemas(false))");
    }
  };

  private static final int LOCK_WAIT_MILLIS = 3000;

  private static final String POSTGRESQL_SETTINGS =
      "SET lock_timeout = "
          + LOCK_WAIT_MILLIS
          + ";"
          // Frees the roll-up's lock from a client that froze while holding it.
          + "SET idle_in_transaction_session_timeout = '60s';"
          // Every query has its index, which the planner would ignore while its statistics lag
          // behind an import.
          + "SET enable_seqscan = off; SET enable_bitmapscan = off;"
          + "SET jit = off; SET max_parallel_workers_per_gather = 0";

  static Dialect of(StoreUrl url) {
    if (url.address().startsWith("jdbc:sqlite:")) {
      return SQLITE;
    }
    if (url.address().startsWith("jdbc:postgresql:")) {
      return POSTGRESQL;
    }
    throw url.failure(
        "a store's URL is jdbc:sqlite:FILE or jdbc:postgresql://HOST/DATABASE, or a TESS's http://HOST:PORT");
  }

  abstract Connection connect(StoreUrl url) throws SQLException;

  /** Makes the settings that cannot be made inside a transaction. */
  void prepareToMigrate(Sql sql, StoreUrl url) throws SQLException {}

  private static boolean isOnNetwork(Path file) {
    try {
      return isOfNetwork(Files.getFileStore(file).type());
    } catch (IOException unknown) {
      return false;
    }
  }

  static boolean isOfNetwork(String fileSystem) {
    for (String kind :
        List.of(
            "nfs", "cifs", "smb", "afs", "afp", "lustre", "gpfs", "beegfs", "ceph", "gluster",
            "sshfs", "9p")) {
      if (fileSystem.contains(kind)) {
        return true;
      }
    }
    return false;
  }

  /** Returns SQL with this database's words for its {@code ${placeholders}}. */
  abstract String render(String sql);
}
