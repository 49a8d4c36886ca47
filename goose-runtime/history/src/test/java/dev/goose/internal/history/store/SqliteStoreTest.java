package dev.goose.internal.history.store;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.history.Rows.took;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.net.httpserver.HttpServer;
import dev.goose.history.History;
import dev.goose.history.Rows;
import dev.goose.history.Store;
import dev.goose.history.StoreException;
import dev.goose.history.StoreUrl;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.http.Messages;
import dev.goose.internal.json.JsonOutput;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SqliteStoreTest extends StoreContract {
  @TempDir Path folder;
  private int databases;

  @Override
  String newDatabase() {
    return "jdbc:sqlite:" + folder.resolve("new folder").resolve(++databases + ".db");
  }

  @Override
  String readOnly(String url) {
    return "jdbc:sqlite:" + StoreUrl.of(url).file().orElseThrow().toUri() + "?mode=ro";
  }

  @Override
  String lockingStatement() {
    return "BEGIN IMMEDIATE";
  }

  @Test
  void aFileThatIsNoDatabaseCostsOneWarningAndIsLeftAlone() throws IOException {
    String text = "my notes\n".repeat(100);
    Path file = Files.writeString(folder.resolve("notes.txt"), text);

    try (History history = Rows.eager("jdbc:sqlite:" + file)) {
      assertThat(Rows.expectedSeconds(history, "parse")).isNaN();
      history.record(List.of(took("parse", 3)));
      assertThat(Rows.expectedSeconds(history, "parse")).isEqualTo(3);
    }
    assertThat(warnings.all()).hasSize(1);
    assertThat(warnings.all().get(0)).containsMatch("notes.txt: .*not a database");
    assertThat(Files.readString(file)).isEqualTo(text);
  }

  @Test
  void notAByteOfANewerStoreChanges() throws IOException, SQLException {
    url = "jdbc:sqlite:" + folder.resolve("newer.db");
    execute("CREATE TABLE goose_store AS SELECT 99 AS schema_version");
    byte[] before = Files.readAllBytes(folder.resolve("newer.db"));

    assertThrows(StoreException.class, () -> JdbcStore.open(StoreUrl.of(url)));
    assertThat(Files.readAllBytes(folder.resolve("newer.db"))).isEqualTo(before);
  }

  @Test
  void anotherProgramsBrokenNameDoesNotStopTheRollUp() throws SQLException {
    execute("INSERT INTO goose_executions (id, task) VALUES ('a' || char(0), 'b' || char(0))");
    assertThat(rolledUp("b\uFFFD").calls()).isEqualTo(1);
  }

  @Test
  void onlyALocalFileIsLoggedAhead() throws SQLException {
    assertThat(count("pragma_journal_mode WHERE journal_mode = 'wal'")).isEqualTo(1);
    assertThat(
            Stream.of("ext4", "nfs4", "apfs", "fuse.sshfs", "NTFS", "smbfs")
                .filter(Dialect::isOfNetwork)
                .toList())
        .containsExactly("nfs4", "fuse.sshfs", "smbfs");
  }

  /** The service stores the second request, and its reply is lost. */
  @Test
  void anImportOverHttpThatFailsPartWayIsCompletedByARepeat() throws IOException {
    HttpServer tess =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    AtomicInteger requests = new AtomicInteger();
    tess.createContext(
        "/v1/executions",
        exchange -> {
          int added =
              store.importRows(
                  Messages.read(
                          exchange.getRequestBody().readAllBytes(), TessRequests.AddRequest::read)
                      .rows());
          exchange.sendResponseHeaders(requests.incrementAndGet() == 2 ? 500 : 200, 0);
          exchange.getResponseBody().write(JsonOutput.toBytes(Map.of("added", added)));
          exchange.close();
        });
    tess.start();
    List<ExecutionRow> rows =
        IntStream.range(0, 20_001).mapToObj(i -> Rows.row("r" + i, took("parse", 1))).toList();
    try (Store remote =
        Store.open(StoreUrl.of("http://127.0.0.1:" + tess.getAddress().getPort()))) {
      assertThat(assertThrows(StoreException.class, () -> remote.importRows(rows)))
          .hasMessageThat()
          .contains("10000 of the 20001 rows; send them all again");
      assertThat(remote.importRows(rows)).isEqualTo(1);
    } finally {
      tess.stop(0);
    }
    assertThat(rolledUp("parse").calls()).isEqualTo(20_001);
  }
}
