package dev.goose.internal.remote.worker;

import dev.goose.GooseException;
import dev.goose.internal.code.SearchPath;
import dev.goose.internal.remote.protocol.JarIndex;
import dev.goose.internal.remote.protocol.Peers;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.LongStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The jars that this JVM runs from, which a driver need not send, in whole or in part. They stay
 * open, as they do for the JVM's own loader. Thread-safe.
 */
final class OwnJars {
  private static @Nullable OwnJars instance;

  private record Home(ZipFile jar, long digest) {}

  private record Whole(Path path, long modified) {
    boolean isUnchanged() {
      return path.toFile().lastModified() == modified;
    }
  }

  private final Map<String, Home> byFolder = new HashMap<>();
  private final Map<Long, Whole> wholes = new HashMap<>();

  private OwnJars() {
    try {
      for (Path entry : SearchPath.of(OwnJars.class.getClassLoader())) {
        if (Files.isRegularFile(entry)) {
          JarFile jar = new JarFile(entry.toFile(), false);
          JarIndex index = JarIndex.of(jar);
          index
              .folders()
              .forEach((name, files) -> byFolder.putIfAbsent(name, new Home(jar, files.digest())));
          if (!namesOtherJars(jar)) {
            wholes.put(index.whole().digest(), new Whole(entry, entry.toFile().lastModified()));
          }
        }
      }
    } catch (IOException e) {
      Peers.LOG.log(System.Logger.Level.DEBUG, "Drivers will send what could not be read here", e);
    }
  }

  static synchronized OwnJars get() {
    if (instance == null) {
      instance = new OwnJars();
    }
    return instance;
  }

  /** Returns those of the folders, and of the whole jars that are still on disk as they were. */
  long[] digests() {
    return LongStream.concat(
            byFolder.values().stream().mapToLong(Home::digest),
            wholes.entrySet().stream()
                .filter(jar -> jar.getValue().isUnchanged())
                .mapToLong(Map.Entry::getKey))
        .toArray();
  }

  /**
   * Returns where the jar with a digest is.
   *
   * @throws GooseException if it has changed since it was read
   */
  Path pathOf(long digest) {
    Whole jar = Objects.requireNonNull(wholes.get(digest));
    if (!jar.isUnchanged()) {
      throw new GooseException(jar.path() + " has changed since its worker started; restart it");
    }
    return jar.path();
  }

  /** Returns a file's content, or null if there is no such file. */
  byte @Nullable [] read(String file) throws IOException {
    ZipFile jar = jarWith(file);
    if (jar == null) {
      return null;
    }
    try (InputStream in = jar.getInputStream(new ZipEntry(file))) {
      return in.readAllBytes();
    }
  }

  /** Returns where a file is, or null if there is no such file. */
  @Nullable URL find(String file) {
    ZipFile jar = jarWith(file);
    if (jar == null) {
      return null;
    }
    try {
      String inner = new URI(null, null, "/" + file, null).toASCIIString();
      return new URI("jar:" + Path.of(jar.getName()).toUri() + "!" + inner).toURL();
    } catch (URISyntaxException | MalformedURLException e) {
      throw new IllegalStateException("Every file in a jar has a URL", e);
    }
  }

  /** A loader would follow those names to this machine's jars, which may be other versions. */
  private static boolean namesOtherJars(JarFile jar) throws IOException {
    Manifest manifest = jar.getManifest();
    return manifest != null && manifest.getMainAttributes().containsKey(Attributes.Name.CLASS_PATH);
  }

  private @Nullable ZipFile jarWith(String file) {
    Home home = byFolder.get(JarIndex.folderOf(file));
    return home == null || home.jar().getEntry(file) == null ? null : home.jar();
  }
}
