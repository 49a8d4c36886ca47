package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.goose.GooseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no POSIX permissions")
class UserKeyTest {
  @TempDir Path home;

  @Test
  void twoWhoRaceToMakeItGetTheSameKeyWhichOnlyItsOwnerCanRead() throws IOException {
    Path folder = home.resolve(".goose/cluster");

    var other = CompletableFuture.supplyAsync(() -> contentOfKeyIn(folder));
    String own = contentOfKeyIn(folder);

    assertThat(other.join()).isEqualTo(own);
    assertThat(contentOfKeyIn(folder)).isEqualTo(own);
    assertThat(permissionsOf(folder)).isEqualTo("rwx------");
    assertThat(permissionsOf(folder.resolve("key.p12"))).isEqualTo("rw-------");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.toList()).containsExactly(folder.resolve("key.p12"));
    }
  }

  @Test
  void aFolderOrKeyThatOthersCanReadIsRefused() throws IOException {
    Path key = Files.createFile(home.resolve("key.p12"));
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r-----"));
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThat(refusalOf(home)).endsWith("chmod 700 " + home);

    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx------"));
    assertThat(refusalOf(home)).endsWith("chmod 600 " + key);
  }

  @Test
  void aFolderOrKeyThatAnotherUserOwnsIsRefused() throws IOException {
    assumeTrue(Files.getAttribute(home, "unix:uid").equals(0), "Only root can give a file away.");
    Path key = Files.createFile(home.resolve("key.p12"));

    Files.setAttribute(key, "unix:uid", 54_321);
    assertThat(refusalOf(home)).startsWith(key + " belongs to 54321");
    Files.setAttribute(home, "unix:uid", 54_321);
    assertThat(refusalOf(home)).startsWith(home + " belongs to 54321");
  }

  @Test
  void aFolderThatCannotBeMadeSaysHowToChooseAnother() throws IOException {
    Path file = Files.createFile(home.resolve("file"));

    assertThat(refusalOf(file.resolve("keys"))).contains("Set GOOSE_CLUSTER_HOME");
  }

  private static String refusalOf(Path folder) {
    return assertThrows(GooseException.class, () -> UserKey.in(folder)).getMessage();
  }

  private static String contentOfKeyIn(Path folder) {
    try {
      return Base64.getEncoder().encodeToString(Files.readAllBytes(UserKey.in(folder).keyStore()));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static String permissionsOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
