package dev.goose.internal.remote.worker;

import dev.goose.internal.code.SearchPath;
import dev.goose.internal.remote.protocol.JarFolder;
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
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The jars that this JVM runs from, whose folders a driver need not send. They stay open, as they
 * do for the JVM's own loader. Thread-safe.
 */
final class OwnJars {
  private static @Nullable OwnJars instance;

  private record Home(ZipFile jar, long digest) {}

  private final Map<String, Home> byFolder = new HashMap<>();

  private OwnJars() {
    try {
      for (Path entry : SearchPath.of(OwnJars.class.getClassLoader())) {
        if (Files.isRegularFile(entry)) {
          ZipFile jar = new ZipFile(entry.toFile());
          JarFolder.allIn(jar)
              .forEach((name, files) -> byFolder.putIfAbsent(name, new Home(jar, files.digest())));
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

  long[] digests() {
    return byFolder.values().stream().mapToLong(Home::digest).toArray();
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

  private @Nullable ZipFile jarWith(String file) {
    Home home = byFolder.get(JarFolder.nameOf(file));
    return home == null || home.jar().getEntry(file) == null ? null : home.jar();
  }
}
