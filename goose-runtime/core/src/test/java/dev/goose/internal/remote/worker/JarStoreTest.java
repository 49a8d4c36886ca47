package dev.goose.internal.remote.worker;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Fixtures;
import dev.goose.internal.value.Hasher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class JarStoreTest {
  @TempDir Path scratch;
  @TempDir Path own;

  @Test
  void aDamagedJarIsNotUsedAndCanBeKeptAgain() throws IOException {
    JarStore store = JarStore.in(scratch, own);
    String hash = keep(store, "code", 0);
    Files.writeString(Fixtures.filesIn(scratch).get(0), "cod");
    Path target = own.resolve("target");

    assertThat(store.copy(hash, target)).isFalse();
    assertThat(Files.exists(target)).isFalse();

    keep(store, "code", 0);
    assertThat(JarStore.in(scratch, own).copy(hash, target)).isTrue();
    assertThat(Files.readString(target)).isEqualTo("code");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFolderThatIsOpenedToOthersWhileInUseGivesNoJar() throws IOException {
    JarStore store = JarStore.in(scratch, own);
    String hash = keep(store, "code", 0);
    Files.setPosixFilePermissions(
        Fixtures.filesIn(scratch).get(0).getParent(), PosixFilePermissions.fromString("rwxrwxrwx"));

    assertThat(store.copy(hash, own.resolve("target"))).isFalse();
  }

  @Test
  void theJarsUsedLongestAgoMakeRoomButStayWithWorkersThatHaveThem() throws IOException {
    JarStore store = new JarStore(scratch, 8);
    String first = keep(store, "aaaa", 1);
    keep(store, "bbbb", 2);
    assertThat(store.copy(first, own.resolve("in use"))).isTrue();

    String third = keep(store, "cccc", 3);

    assertThat(Fixtures.filesIn(scratch))
        .containsExactly(scratch.resolve(first), scratch.resolve(third));

    keep(new JarStore(scratch, 0), "dddd", 4);

    assertThat(Fixtures.filesIn(scratch)).isEmpty();
    assertThat(Files.readString(own.resolve("in use"))).isEqualTo("aaaa");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void itsFolderIsPrivateAndIsNotUsedOnceOthersCanWriteThere() throws IOException {
    String before = keep(JarStore.in(scratch, own), "before", 0);
    Path folder = Fixtures.filesIn(scratch).get(0).getParent();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));

    JarStore store = JarStore.in(scratch, own);
    keep(store, "after", 0);

    assertThat(store.copy(before, own.resolve("target"))).isFalse();
    assertThat(Fixtures.filesIn(scratch)).containsExactly(folder.resolve(before));
  }

  private String keep(JarStore store, String content, int day) throws IOException {
    Path jar = Files.writeString(own.resolve(UUID.randomUUID().toString()), content);
    Files.setLastModifiedTime(jar, FileTime.fromMillis(day * 86_400_000L));
    String hash = Hasher.of(jar);
    store.keep(hash, jar);
    return hash;
  }
}
