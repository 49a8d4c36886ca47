package dev.goose.internal.code;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The jars and folders in which a class loader looks for code. */
public final class SearchPath {
  private static final Pattern SEPARATOR = Pattern.compile(File.pathSeparator);

  private final Set<Path> entries = new LinkedHashSet<>();
  private final List<NestedEntry> nested = new ArrayList<>();

  private SearchPath() {}

  /**
   * Returns those that exist, in the order in which they are searched: a parent's come first. Those
   * that lie inside a jar are given as copies, which any loader can read.
   */
  public static List<Path> of(ClassLoader loader) throws IOException {
    SearchPath path = new SearchPath();
    path.add(loader);
    List<Path> found = new ArrayList<>();
    for (Path entry : path.entries) {
      List<NestedEntry> inside =
          path.nested.stream().filter(each -> each.outer().equals(entry)).toList();
      found.add(inside.isEmpty() ? entry : NestedEntry.restOf(entry, inside));
    }
    return List.copyOf(found);
  }

  /** Returns the file that a loader's URL names, or null if it names something else. */
  static @Nullable Path fileAt(@Nullable URL url) throws IOException {
    if (url == null) {
      return null;
    } else if (!url.getProtocol().equals("file")) {
      NestedEntry inner = NestedEntry.at(url);
      return inner == null || !Files.exists(inner.outer()) ? null : inner.toJar();
    }
    try {
      return Path.of(url.toURI()).normalize();
    } catch (URISyntaxException | IllegalArgumentException unescaped) {
      return Path.of(url.getPath()).toAbsolutePath().normalize();
    }
  }

  private void add(@Nullable ClassLoader loader) throws IOException {
    if (loader == null || loader.equals(ClassLoader.getPlatformClassLoader())) {
      return;
    }
    add(loader.getParent());
    if (loader instanceof URLClassLoader listed) {
      for (URL url : listed.getURLs()) {
        add(url);
      }
    } else if (loader.getClass().getClassLoader() == null) {
      addApplicationPath();
    } else {
      // It has no list to give, but it can be asked where its folders and manifests are.
      Set<Path> inherited = foldersOf(loader.getParent());
      for (Path folder : foldersOf(loader)) {
        add(inherited.contains(folder) ? null : folder);
      }
      for (URL manifest : Collections.list(loader.getResources(JarFile.MANIFEST_NAME))) {
        if (manifest.openConnection() instanceof JarURLConnection jar) {
          add(fileAt(jar.getJarFileURL()));
        }
      }
    }
  }

  private static Set<Path> foldersOf(@Nullable ClassLoader loader) throws IOException {
    Set<Path> folders = new LinkedHashSet<>();
    for (URL root : loader == null ? List.<URL>of() : Collections.list(loader.getResources(""))) {
      if (root.getProtocol().equals("file")) {
        folders.add(fileAt(root));
      }
    }
    return folders;
  }

  /** Adds the entries of the JDK's own loader, which a test runner's may not have as a parent. */
  private void addApplicationPath() throws IOException {
    for (String property : List.of("jdk.module.path", "java.class.path")) {
      for (String entry : SEPARATOR.splitAsStream(System.getProperty(property, "")).toList()) {
        add(entry.isEmpty() ? null : Path.of(entry));
      }
    }
  }

  private void add(URL url) throws IOException {
    NestedEntry inner = NestedEntry.at(url);
    if (inner != null && !inner.name().isEmpty()) {
      nested.add(inner);
    }
    add(fileAt(url));
  }

  /** Adds an entry and, as {@code java -jar} does, those that its manifest names. */
  private void add(@Nullable Path entry) throws IOException {
    if (entry == null || !Files.exists(entry)) {
      return;
    }
    Path path = entry.toAbsolutePath().normalize();
    if (!entries.add(path) || Files.isDirectory(path)) {
      return;
    }
    try (JarFile jar = new JarFile(path.toFile(), false)) {
      Manifest manifest = jar.getManifest();
      String more =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      for (String other : more == null ? new String[0] : more.strip().split("\\s+", -1)) {
        add(other.isEmpty() ? null : fileAt(new URL(path.toUri().toURL(), other)));
      }
    } catch (ZipException | MalformedURLException e) {
      // Java passes over what is no jar, and a manifest's entry that is no URL.
    }
  }
}
