package dev.goose.internal.remote.worker;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Fixtures;
import dev.goose.flow.Blueprint;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.remote.protocol.JarIndex;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.value.Hasher;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramCacheTest {
  private static final String DRIVER = "a/driver";

  @TempDir Path folder;
  @TempDir Path drivers;
  @TempDir Path kept;

  @Test
  void oldCodeIsClosedAndDeletedOnceNoRunHoldsIt() throws IOException {
    ProgramCache cache = new ProgramCache(folder, new JarStore(kept, Long.MAX_VALUE), List.of());
    ProgramCache.Installed running = cache.take(install(cache, "first"));
    for (int version = 0; version < 2 * ProgramCache.MOST_PROGRAMS; version++) {
      install(cache, "v" + version);
    }

    assertThat(running.code().loader.findResource("first")).isNotNull();
    assertThat(Fixtures.filesIn(folder)).hasSize(ProgramCache.MOST_PROGRAMS + 1);

    running.release();

    assertThat(running.code().loader.findResource("first")).isNull();
    assertThat(Fixtures.filesIn(folder)).hasSize(ProgramCache.MOST_PROGRAMS);
  }

  @Test
  void aJarThatTheWorkerRunsFromIsNotSentButStillGivesAProgramItsOwnClasses() throws Exception {
    Path library = Path.of(Test.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    long digest;
    try (ZipFile jar = new ZipFile(library.toFile())) {
      digest = JarIndex.of(jar).whole().digest();
    }
    ProgramCache cache = new ProgramCache(folder, new JarStore(kept, Long.MAX_VALUE), List.of());
    var install =
        new Messages.Install(
            UUID.randomUUID(), "own", List.of(Messages.Jar.ofWorker(digest)), source("own"));

    assertThat(OwnJars.get().digests()).asList().contains(digest);
    assertThat(cache.install(install)).isEmpty();
    ClassLoader loader = cache.take(install.program()).code().loader;
    assertThat(loader.loadClass(Test.class.getName()).getClassLoader()).isSameInstanceAs(loader);
    assertThat(Fixtures.filesIn(folder)).isEmpty();
  }

  @Test
  void halfAJarGoesWithItsDriver() {
    ProgramCache cache = new ProgramCache(folder, new JarStore(kept, Long.MAX_VALUE), List.of());
    cache.receive(new Messages.JarChunk(DRIVER, "0".repeat(64), 0, new byte[Messages.CHUNK]));
    assertThat(Fixtures.filesIn(folder)).hasSize(1);

    cache.forget(DRIVER);

    assertThat(Fixtures.filesIn(folder)).isEmpty();
  }

  private UUID install(ProgramCache cache, String version) throws IOException {
    ByteArrayOutputStream jar = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(jar)) {
      zip.putNextEntry(new ZipEntry(version));
    }
    String hash = Hasher.of(Files.write(drivers.resolve(version), jar.toByteArray()));
    var install =
        new Messages.Install(
            UUID.randomUUID(),
            version,
            List.of(new Messages.Jar(hash, List.of())),
            source(version));

    assertThat(cache.install(install)).containsExactly(hash);
    cache.receive(new Messages.JarChunk(DRIVER, hash, 0, jar.toByteArray()));
    assertThat(cache.install(install)).isEmpty();
    return install.program();
  }

  private byte[] source(String name) {
    Blueprint.Builder<Object> pipeline = Blueprint.builder(name);
    pipeline.task("one").returns(in -> 1);
    return new Codec(getClass().getClassLoader())
        .encode(new Pass.Source(pipeline.build(), List.of()));
  }
}
