package dev.goose.history;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.history.Rows.took;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SqliteStoreTest extends StoreContract {
  @TempDir Path folder;
  private int databases;

  @Override
  String newDatabase() {
    return StoreUrl.SQLITE + folder.resolve("new folder").resolve(++databases + ".db");
  }

  @Override
  String readOnly(String url) {
    return StoreUrl.SQLITE + StoreUrl.of(url).file().orElseThrow().toUri() + "?mode=ro";
  }

  @Override
  String lockingStatement() {
    return "BEGIN IMMEDIATE";
  }

  @Test
  void aFileThatIsNoDatabaseCostsOneWarningAndIsLeftAlone() throws IOException {
    String text = "my notes\n".repeat(100);
    Path file = Files.writeString(folder.resolve("notes.txt"), text);

    try (History history = Rows.eager(StoreUrl.SQLITE + file)) {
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
    url = StoreUrl.SQLITE + folder.resolve("newer.db");
    execute("CREATE TABLE goose_store AS SELECT 99 AS schema_version");
    byte[] before = Files.readAllBytes(folder.resolve("newer.db"));

    assertThrows(StoreException.class, () -> JdbcStore.open(StoreUrl.of(url)));
    assertThat(Files.readAllBytes(folder.resolve("newer.db"))).isEqualTo(before);
  }
}
