package dev.goose.internal.cache.keys;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.value.Hasher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pledge's file that nobody holds is what a pass that is killed leaves. */
class PendingWritesTest {
  private static final String KEY = Hasher.of("key");
  @TempDir Path folder;
  private CacheStore store;
  private Path input;
  private PendingWrites pledge;

  @BeforeEach
  void storeAResult() throws IOException, InterruptedException {
    store = new CacheStore(folder.resolve("cache"));
    store.open();
    input =
        Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("input"), "old");
    pledge = PendingWrites.make(store, List.of(KEY), List.of(input.getParent()));
    store.write(store.entry(KEY), out -> out.write(1));
    Thread.sleep(20); // Past a tick of the file system's clock.
  }

  @AfterEach
  void withdraw() {
    pledge.withdraw();
  }

  @Test
  void aKilledPassesResultsStandForGoodIfItsFilesAreUntouched() throws IOException {
    kill();
    assertThat(stands()).isTrue();
    assertThat(CacheStore.filesIn(store.pendingWrites)).isEmpty();
  }

  @Test
  void theyGoIfAFileWasChangedAndChangedBack() throws IOException {
    kill();
    Files.writeString(input, "new");
    Files.writeString(input, "old");
    assertThat(stands()).isFalse();
  }

  @Test
  void theyGoIfAFileCameAndWent() throws IOException {
    kill();
    Files.delete(Files.createFile(input.resolveSibling("passing")));
    assertThat(stands()).isFalse();
  }

  @Test
  void theyStandOnceThePassHasCheckedForItself() throws IOException {
    pledge.withdraw();
    Files.writeString(input, "new");
    assertThat(stands()).isTrue();
  }

  @Test
  void anotherRunThatComesAndGoesLeavesThePledgeInForce() throws IOException {
    assertThat(stands()).isTrue();
    PendingWrites.make(store, List.of(Hasher.of("other")), List.of(input)).withdraw();
    kill();
    Files.writeString(input, "old");
    assertThat(stands()).isFalse();
  }

  @Test
  void resultsAndFilesThatAreAddedLaterCount() throws IOException {
    String later = Hasher.of("later");
    Path other = Files.writeString(folder.resolve("other"), "old");
    pledge.add(List.of(later), List.of(other));
    store.write(store.entry(later), out -> out.write(1));
    assertThat(stands()).isTrue();
    kill();
    Files.writeString(other, "longer");
    PendingWrites.enforce(store);
    assertThat(Files.exists(store.entry(later))).isFalse();
  }

  private void kill() throws IOException {
    Files.copy(
        CacheStore.filesIn(store.pendingWrites).get(0), store.pendingWrites.resolve("killed"));
    pledge.withdraw();
  }

  private boolean stands() throws IOException {
    PendingWrites.enforce(store);
    return Files.exists(store.entry(KEY));
  }
}
