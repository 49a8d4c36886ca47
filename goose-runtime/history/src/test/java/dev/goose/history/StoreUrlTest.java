package dev.goose.history;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.internal.history.store.JdbcStore;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class StoreUrlTest {
  @ParameterizedTest
  @CsvSource({
    "//db/x?password=s3c%26ret,          //db/x,            s3c&ret",
    "//db/x?password=s3cret&user=me,     //db/x?user=me,    s3cret",
    "//db/x?user=me&PassWord=s3cret,     //db/x?user=me,    s3cret",
    "//db/x?a=1&password=100%&b=2,       //db/x?a=1&b=2,    100%",
    "//db/x;password=s3cret,             //db/x,            s3cret",
    "//me:s3cret@db:5432/x,              //db:5432/x,       s3cret",
    "//me:s3/c?r@e+t@db/x,               //db/x,            s3/c?r@e+t",
    "//me:12345@db/x?ssl=true,           //db/x?ssl=true,   12345",
    "//db:5432/x?user=me@corp&password=p, //db:5432/x?user=me@corp, p",
  })
  void thePasswordIsHandedOverApartFromTheUrl(String given, String address, String password) {
    StoreUrl url = StoreUrl.of(StoreUrl.POSTGRESQL + given);

    assertThat(url.address()).isEqualTo(StoreUrl.POSTGRESQL + address);
    assertThat(url.credentials()).containsEntry("password", password);
    assertThat(url.toString()).doesNotContain(password.length() > 1 ? password : "?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://me:s3cret@db/x",
        "jdbc:oracle:thin:me/s3cret@db",
        "host=db password=s3cret",
        "history.db"
      })
  void anUnknownKindOfUrlIsRefusedWithoutItsSecrets(String given) {
    String message =
        assertThrows(StoreException.class, () -> JdbcStore.open(StoreUrl.of(given))).getMessage();

    assertThat(message).contains("a store's URL is jdbc:sqlite:FILE or");
    assertThat(message).doesNotContain("s3cret");
  }

  @Test
  void onlyAPlainPathIsAFile() {
    assertThat(StoreUrl.of("jdbc:sqlite:a/b.db?busy_timeout=1").file()).hasValue(Path.of("a/b.db"));
    assertThat(StoreUrl.of("jdbc:sqlite::memory:").file()).isEmpty();
  }
}
