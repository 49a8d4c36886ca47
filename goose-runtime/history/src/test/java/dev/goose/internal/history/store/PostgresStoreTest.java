package dev.goose.internal.history.store;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.history.Rows.took;

import dev.goose.history.History;
import dev.goose.history.Postgres;
import dev.goose.history.Rows;
import dev.goose.history.Store;
import dev.goose.history.StoreUrl;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class PostgresStoreTest extends StoreContract {
  private static Postgres server;

  @BeforeAll
  static void startServer(@TempDir Path folder) throws Exception {
    server = Postgres.create(folder);
  }

  @AfterAll
  static void stopServer() throws Exception {
    if (server != null) {
      server.stop();
    }
  }

  @Override
  String newDatabase() throws SQLException {
    return server.newSchema();
  }

  @Override
  String readOnly(String url) {
    return url + "&options=-c%20default_transaction_read_only=on";
  }

  @Override
  String lockingStatement() {
    return "BEGIN; LOCK TABLE goose_executions IN EXCLUSIVE MODE";
  }

  /** SQLite has one writer at a time, so only here can commits come out of order. */
  @Test
  void aRowThatIsCommittedAfterLaterOnesStillCounts() throws SQLException {
    try (Connection slow = DriverManager.getConnection(url);
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute("INSERT INTO goose_executions (id, task) VALUES ('early', 'task0')");
      store.add(Rows.batch(1));
      assertThat(rolledUp("task0").calls()).isEqualTo(10);
      slow.commit();
    }
    assertThat(rolledUp("task0").calls()).isEqualTo(11);
  }

  @Test
  void aServerThatGoesDownCostsOneWarningAndGetsTheRunsLater() throws Exception {
    try (History history = Rows.eager(url)) {
      assertThat(Rows.expectedSeconds(history, "parse")).isNaN();
      server.stop();
      try {
        history.record(List.of(took("parse", 3)));
        Rows.await(() -> !warnings.all().isEmpty());
        assertThat(Rows.expectedSeconds(history, "other")).isNaN();
      } finally {
        server.start();
      }
    }
    assertThat(warnings.all()).hasSize(1);
    assertThat(warnings.all().get(0)).doesNotContain(Postgres.PASSWORD);
    assertThat(rolledUp("parse").calls()).isEqualTo(1);
  }

  @Test
  void noPasswordIsLoggedWhenTheServerOrTheDriverRefusesAUrl() {
    for (String refused :
        List.of(url.replace("user=goose", "user=nobody"), url.replace("/postgres?", "/a/b?"))) {
      History.open(refused).close();
    }
    assertThat(warnings.all().toString()).contains("password authentication failed");
    assertThat(warnings.all().toString()).doesNotContain(Postgres.PASSWORD);
  }

  @Test
  void aResendCountsOnceThoughTheDriverRewritesBatches() throws SQLException {
    try (Store other = Store.open(StoreUrl.of(url + "&reWriteBatchedInserts=true"))) {
      other.add(Rows.batch(1).subList(0, 1));
      assertThat(other.add(Rows.batch(1))).isEqualTo(99);
    }
    assertThat(count("goose_cpu_measurements")).isEqualTo(100);
  }
}
