package dev.goose.internal.history.store;

import dev.goose.history.StoreUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A small pool of connections. A library's would cost a short program more to load than the store
 * costs to use.
 */
final class ConnectionPool implements AutoCloseable {
  private static final int MOST = 8;
  private static final int VALIDATION_SECONDS = 2;

  /** Something done with a connection. */
  interface Work<T> {
    T on(Sql sql) throws SQLException;
  }

  private final StoreUrl url;
  private final Dialect dialect;
  private final Semaphore permits = new Semaphore(MOST, true);
  private final Deque<Connection> idle = new ArrayDeque<>();
  private boolean closed;

  ConnectionPool(StoreUrl url, Dialect dialect) {
    this.url = url;
    this.dialect = dialect;
  }

  /** Does some work. If it fails, its connection is closed, which undoes any open transaction. */
  <T> T use(Work<T> work) {
    permits.acquireUninterruptibly();
    Connection connection = null;
    try {
      connection = borrow();
      T result = work.on(new Sql(connection));
      if (keep(connection)) {
        connection = null;
      }
      return result;
    } catch (SQLException e) {
      throw url.failure(String.valueOf(e.getMessage()));
    } finally {
      discard(connection);
      permits.release();
    }
  }

  private Connection borrow() throws SQLException {
    for (Connection connection = takeIdle(); connection != null; connection = takeIdle()) {
      if (connection.isValid(VALIDATION_SECONDS)) {
        return connection;
      }
      discard(connection);
    }
    return dialect.connect(url);
  }

  private synchronized @Nullable Connection takeIdle() {
    return idle.pollLast();
  }

  private synchronized boolean keep(Connection connection) {
    return !closed && idle.add(connection);
  }

  private static void discard(@Nullable Connection connection) {
    if (connection != null) {
      try {
        connection.close();
      } catch (SQLException alreadyBroken) {
        // It holds nothing that was not either committed or reported.
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    while (!idle.isEmpty()) {
      discard(idle.remove());
    }
  }
}
