package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.internal.code.SearchPath;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.value.Hasher;
import dev.goose.spi.NodeLostException;
import dev.goose.spi.RemoteExecutor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** The classes that one of the driver's loaders has, and how workers come by them. Thread-safe. */
final class ShippedClassPath {
  private interface Content {
    InputStream open() throws IOException;
  }

  /** Reading a class path takes long, so each executor does it once for each loader. */
  private static final Map<RemoteExecutor, Map<ClassLoader, SoftReference<ShippedClassPath>>>
      KNOWN = new WeakHashMap<>();

  /** Writes and reads values of these classes. */
  final Codec codec;

  final UUID id = UUID.randomUUID();
  private final List<Path> entries;
  private @Nullable Map<String, Content> byHash;

  private ShippedClassPath(ClassLoader loader) {
    codec = new Codec(loader);
    try {
      entries = SearchPath.of(loader);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static synchronized ShippedClassPath of(RemoteExecutor executor, ClassLoader loader) {
    var byLoader = KNOWN.computeIfAbsent(executor, unused -> new WeakHashMap<>());
    SoftReference<ShippedClassPath> kept = byLoader.get(loader);
    ShippedClassPath known = kept == null ? null : kept.get();
    if (known == null) {
      known = new ShippedClassPath(loader);
      byLoader.put(loader, new SoftReference<>(known));
    }
    return known;
  }

  /** Gives a worker a program, and first the jars that it lacks. */
  void install(RemoteWorker worker, UUID program, byte[] source) throws NodeLostException {
    if (worker.description.sharesDisk()) {
      List<String> paths = entries.stream().map(Path::toString).toList();
      worker.call(new Messages.Install(program, id.toString(), paths, source));
      return;
    }
    try {
      Map<String, Content> jars = byHash();
      List<String> hashes = List.copyOf(jars.keySet());
      Hasher version = new Hasher();
      hashes.forEach(version::add);
      var install = new Messages.Install(program, version.finish(), hashes, source);
      synchronized (worker.uploading) {
        List<String> lacking;
        do {
          lacking = worker.call(install);
          for (String hash : lacking) {
            upload(worker, hash, Objects.requireNonNull(jars.get(hash)));
          }
        } while (!lacking.isEmpty());
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Returns the entries as jars, as they were when a worker first needed them. */
  private synchronized Map<String, Content> byHash() throws IOException {
    if (byHash == null) {
      Map<String, Content> jars = new LinkedHashMap<>();
      for (Path entry : entries) {
        Content content =
            Files.isDirectory(entry) ? zipped(entry) : () -> Files.newInputStream(entry);
        jars.put(hash(content), content);
      }
      byHash = jars;
    }
    return byHash;
  }

  private static void upload(RemoteWorker worker, String hash, Content jar)
      throws IOException, NodeLostException {
    try (InputStream in = jar.open()) {
      byte[] bytes;
      long offset = 0;
      do {
        bytes = in.readNBytes(Messages.CHUNK);
        worker.call(new Messages.JarChunk(worker.driver, hash, offset, bytes));
        offset += bytes.length;
      } while (bytes.length == Messages.CHUNK);
    }
  }

  private static GooseException unreadable(IOException cause) {
    return new GooseException("Could not read the class path, for the workers: " + cause, cause);
  }

  /** Zips a folder so that the same files always give the same bytes. */
  private static Content zipped(Path folder) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes);
        Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      zip.setLevel(1);
      List<Path> found = files.filter(Files::isRegularFile).sorted().toList();
      // A project's own folder is often on the class path, and its data and secrets are not code.
      boolean codeOnly = Path.of("").toAbsolutePath().startsWith(folder);
      for (Path file : found) {
        if (!codeOnly || file.toString().endsWith(".class")) {
          ZipEntry entry =
              new ZipEntry(folder.relativize(file).toString().replace(File.separatorChar, '/'));
          entry.setTime(0);
          zip.putNextEntry(entry);
          Files.copy(file, zip);
        }
      }
    }
    byte[] zipped = bytes.toByteArray();
    return () -> new ByteArrayInputStream(zipped);
  }

  private static String hash(Content content) throws IOException {
    try (InputStream in = content.open()) {
      Hasher hasher = new Hasher();
      in.transferTo(hasher.stream());
      return hasher.finish();
    }
  }
}
