package dev.goose.internal.remote.driver;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.code.JarWriter;
import dev.goose.internal.remote.protocol.JarIndex;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShippedJarTest {
  private static final String CODE = "a library that is longer than the program which uses it";

  @TempDir Path folder;

  @Test
  void aShadedJarIsSentWithoutTheFoldersThatTheWorkerHas() throws IOException {
    Set<Long> workers = digestsOf(Map.of("lib/A.class", CODE, "cli/Main.class", "main"));
    ShippedJar shaded =
        ShippedJar.of(jar(Map.of("lib/A.class", CODE, "shop/B.class", "b", "lib.conf", "c")));

    List<String> borrowed = shaded.borrowable(workers, any -> true);

    assertThat(borrowed).containsExactly("lib/");
    assertThat(namesIn(shaded.without(borrowed)))
        .containsExactly("shop/", "shop/B.class", "lib.conf");
    assertThat(shaded.borrowable(workers, any -> false)).isEmpty();
  }

  @Test
  void anotherVersionOfALibraryIsSentWhole() throws IOException {
    Set<Long> workers = digestsOf(Map.of("lib/A.class", CODE, "lib/B.class", "1"));

    for (Map<String, String> version :
        List.of(
            Map.of("lib/A.class", CODE, "lib/B.class", "2"),
            Map.of("lib/A.class", CODE, "lib/C.class", "1"),
            Map.of("lib/A.class", CODE))) {
      assertThat(ShippedJar.of(jar(version)).borrowable(workers, any -> true)).isEmpty();
    }
  }

  @Test
  void aTestRunnersJarOfOneManifestIsNotSent() throws IOException {
    Path booter = jar(Map.of(JarFile.MANIFEST_NAME, "Class-Path: file:/project/classes/\n"));

    assertThat(ShippedJar.of(booter)).isNull();
  }

  private Set<Long> digestsOf(Map<String, String> files) throws IOException {
    try (ZipFile jar = new ZipFile(jar(files).toFile())) {
      return JarIndex.of(jar).folders().values().stream()
          .map(JarIndex.Part::digest)
          .collect(Collectors.toSet());
    }
  }

  private Path jar(Map<String, String> files) throws IOException {
    Path jar = Files.createTempFile(folder, "code", ".jar");
    try (JarWriter writer = new JarWriter(Files.newOutputStream(jar))) {
      for (var file : files.entrySet()) {
        writer.add(file.getKey(), new ByteArrayInputStream(file.getValue().getBytes(UTF_8)));
      }
    }
    return jar;
  }

  private static List<String> namesIn(ShippedJar.Content jar) throws IOException {
    List<String> names = new ArrayList<>();
    try (var zip = new ZipInputStream(jar.bytes().open())) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        names.add(entry.getName());
      }
    }
    return names;
  }
}
