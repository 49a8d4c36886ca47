package dev.goose.internal.code;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The class paths of the ways in which real programs are started. */
class SearchPathTest {
  private static final byte[] EMPTY = {};

  @TempDir Path folder;

  @Test
  void aChildOfTheApplicationsLoaderAddsToItsPath() throws IOException {
    ClassLoader application = ClassLoader.getSystemClassLoader();
    List<Path> expected = new ArrayList<>(SearchPath.of(application));
    assertThat(expected).contains(ClassPath.homeOf(getClass()));
    expected.add(folder);

    assertThat(SearchPath.of(loader(application, folder.toUri().toURL()))).isEqualTo(expected);
  }

  @Test
  void anIsolatedLoaderHasNothingOfItsLaunchers() throws IOException {
    assertThat(SearchPath.of(loader(null, folder.toUri().toURL()))).containsExactly(folder);
  }

  @Test
  void aLoaderThatListsNothingIsAskedForItsFoldersAndJars() throws IOException {
    Path jar = jar("lib.jar", Map.of(JarFile.MANIFEST_NAME, EMPTY));
    ClassLoader hidden = loader(null, folder.toUri().toURL(), jar.toUri().toURL());
    ClassLoader opaque =
        new ClassLoader(null) {
          @Override
          protected Enumeration<URL> findResources(String name) throws IOException {
            return hidden.getResources(name);
          }
        };

    assertThat(SearchPath.of(opaque)).containsExactly(folder, jar).inOrder();
  }

  @Test
  void aManifestNamesMoreEntries() throws IOException {
    Path classes = Files.createDirectory(folder.resolve("my classes"));
    Path library = jar("lib.jar", Map.of("a/A.class", EMPTY));
    byte[] manifest = "Class-Path: my%20classes/ lib.jar\n".getBytes(UTF_8);
    Path booter = jar("booter.jar", Map.of(JarFile.MANIFEST_NAME, manifest));

    assertThat(SearchPath.of(loader(null, booter.toUri().toURL())))
        .containsExactly(booter, classes, library)
        .inOrder();
  }

  @ParameterizedTest
  @ValueSource(strings = {"nested:%s/!%s!/", "file:%s!/%s!/"})
  void theEntriesInsideAnExecutableJarAreCopiedOut(String form) throws IOException {
    byte[] library = Files.readAllBytes(jar("lib.jar", Map.of("lib/Lib.class", EMPTY)));
    Path app =
        jar(
            "my app+1.jar",
            Map.of(
                "META-INF/services/a.Service", EMPTY,
                "BOOT-INF/classes/shop/Main.class", EMPTY,
                "BOOT-INF/lib/lib-1.0.jar", library));
    String outer = app.toUri().getRawPath();
    URL classes = jarUrl(form.formatted(outer, "BOOT-INF/classes/"));
    URL nested = jarUrl(form.formatted(outer, "BOOT-INF/lib/lib-1.0.jar"));

    List<Path> path = SearchPath.of(loader(loader(null, app.toUri().toURL()), classes, nested));

    assertThat(path).hasSize(3);
    assertThat(namesIn(path.get(0)))
        .containsExactly("META-INF/", "META-INF/services/", "META-INF/services/a.Service");
    assertThat(namesIn(path.get(1))).containsExactly("shop/", "shop/Main.class");
    assertThat(Files.readAllBytes(path.get(2))).isEqualTo(library);
    assertThat(path.get(2).getFileName().toString()).isEqualTo("lib-1.0.jar");
    assertThat(SearchPath.fileAt(nested)).isEqualTo(path.get(2));
  }

  private Path jar(String name, Map<String, byte[]> files) throws IOException {
    Path jar = folder.resolve(name);
    try (JarWriter writer = new JarWriter(Files.newOutputStream(jar))) {
      for (var file : files.entrySet()) {
        writer.add(file.getKey(), new ByteArrayInputStream(file.getValue()));
      }
    }
    return jar;
  }

  private static ClassLoader loader(ClassLoader parent, URL... urls) {
    return new URLClassLoader(urls, parent);
  }

  /** Returns a URL that the JDK cannot open, as only the launcher can open its own. */
  private static URL jarUrl(String rest) throws IOException {
    URLStreamHandler handler =
        new URLStreamHandler() {
          @Override
          protected URLConnection openConnection(URL url) throws IOException {
            throw new IOException("Only the launcher can open " + url);
          }
        };
    return new URL("jar", null, -1, rest, handler);
  }

  private static List<String> namesIn(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }
}
