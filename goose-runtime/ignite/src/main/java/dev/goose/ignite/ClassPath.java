package dev.goose.ignite;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;

/** The driver's classes and their dependencies, as jars that are named by their content. */
final class ClassPath {
  /** Large jars that every worker has, and that the user's code has no need of its own copy of. */
  private static final Pattern ON_EVERY_WORKER = Pattern.compile("(ignite-|fory-core-).*\\.jar");

  private interface Content {
    InputStream open() throws IOException;
  }

  private final Map<String, Content> byHash = new LinkedHashMap<>();

  /** Takes everything that a loader can load from files, as it is now. */
  ClassPath(ClassLoader loader) {
    try {
      for (Path entry : entries(loader)) {
        Content content =
            Files.isDirectory(entry) ? zipped(entry) : () -> Files.newInputStream(entry);
        byHash.put(hash(content), content);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Could not read the class path, to ship it to the workers", e);
    }
  }

  static String hash(Path jar) throws IOException {
    return hash(() -> Files.newInputStream(jar));
  }

  List<String> hashes() {
    return List.copyOf(byHash.keySet());
  }

  /** Sends a worker the jars that it lacks. */
  void ship(Node node, UUID worker) throws NodeLostException {
    List<String> lacking = node.call(worker, new Messages.Jars(hashes()));
    for (Map.Entry<String, Content> jar : byHash.entrySet()) {
      if (lacking.contains(jar.getKey())) {
        try (InputStream in = jar.getValue().open()) {
          UUID upload = UUID.randomUUID();
          for (boolean last = false; !last; ) {
            byte[] bytes = in.readNBytes(Messages.CHUNK);
            last = bytes.length < Messages.CHUNK;
            node.call(worker, new Messages.JarChunk(jar.getKey(), upload, bytes, last));
          }
        } catch (IOException e) {
          throw new UncheckedIOException("Could not read a jar, to ship it to a worker", e);
        }
      }
    }
  }

  /** Returns the entries in the order in which they are searched, so a parent's come first. */
  private static Set<Path> entries(ClassLoader loader) throws IOException {
    List<Path> listed = new ArrayList<>();
    for (ClassLoader level = loader; level != null; level = level.getParent()) {
      if (level instanceof URLClassLoader urls) {
        listed.addAll(0, Stream.of(urls.getURLs()).flatMap(ClassPath::asPath).toList());
      }
    }
    for (String property : List.of("java.class.path", "jdk.module.path")) {
      String paths = System.getProperty(property, "");
      listed.addAll(
          0,
          Pattern.compile(File.pathSeparator)
              .splitAsStream(paths)
              .filter(path -> !path.isEmpty())
              .map(Path::of)
              .toList());
    }
    Set<Path> entries = new LinkedHashSet<>();
    for (Path entry : listed) {
      add(entry, entries);
    }
    return entries;
  }

  /** Adds an entry and, as {@code java -jar} does, those that its manifest names. */
  private static void add(Path entry, Set<Path> entries) throws IOException {
    Path path = entry.toAbsolutePath().normalize();
    if (!Files.exists(path)
        || ON_EVERY_WORKER.matcher(String.valueOf(path.getFileName())).matches()
        || !entries.add(path)
        || Files.isDirectory(path)) {
      return;
    }
    try (JarFile jar = new JarFile(path.toFile())) {
      Manifest manifest = jar.getManifest();
      String more =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      for (String other :
          more == null
              ? List.<String>of()
              : Pattern.compile("\\s+").splitAsStream(more.strip()).toList()) {
        add(Path.of(path.toUri().resolve(other)), entries);
      }
    } catch (ZipException | IllegalArgumentException e) {
      // Java passes over what is no jar, and a manifest's entry that is no file.
    }
  }

  private static Stream<Path> asPath(URL url) {
    try {
      return url.getProtocol().equals("file") ? Stream.of(Path.of(url.toURI())) : Stream.empty();
    } catch (URISyntaxException e) {
      return Stream.of(Path.of(url.getPath()));
    }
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
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JDK has SHA-256", e);
    }
  }
}
