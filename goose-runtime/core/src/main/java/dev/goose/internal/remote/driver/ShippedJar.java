package dev.goose.internal.remote.driver;

import dev.goose.internal.code.JarWriter;
import dev.goose.internal.remote.protocol.JarIndex;
import dev.goose.internal.value.Hasher;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** One entry of a class path, as a jar for workers: whole, or less what they have. */
final class ShippedJar {
  interface Bytes {
    InputStream open() throws IOException;
  }

  record Content(String hash, Bytes bytes) {
    static Content of(Bytes bytes) throws IOException {
      try (InputStream in = bytes.open()) {
        Hasher hasher = new Hasher();
        in.transferTo(hasher.stream());
        return new Content(hasher.finish(), bytes);
      }
    }

    static Content of(byte[] bytes) throws IOException {
      return of(() -> new ByteArrayInputStream(bytes));
    }
  }

  /** Stands for a folder on disk, which is the user's own and is never left out. */
  private static final JarIndex.Part UNSHARED = new JarIndex.Part(0, 0);

  private final Path path;
  private final Map<String, JarIndex.Part> folders;

  /** All its files, with those of no folder, such as DuckDB's libraries. */
  final JarIndex.Part whole;

  /** By the folders that are left out. Workers of one version share one. */
  private final Map<List<String>, Content> contents = new HashMap<>();

  private ShippedJar(Path path, Map<String, JarIndex.Part> folders, JarIndex.Part whole) {
    this.whole = whole;
    this.path = path;
    this.folders = folders;
  }

  /**
   * Reads an entry, or returns null if it has no code. A test runner's jar has only a manifest,
   * whose paths would lead a worker to the driver's live files.
   */
  static @Nullable ShippedJar of(Path entry) throws IOException {
    if (Files.isDirectory(entry)) {
      return ofFolder(entry);
    }
    try (ZipFile jar = new ZipFile(entry.toFile())) {
      JarIndex index = JarIndex.of(jar);
      return index.hasCode() ? new ShippedJar(entry, index.folders(), index.whole()) : null;
    } catch (ZipException e) {
      return null; // Java passes over what is no jar.
    }
  }

  Set<String> folders() {
    return folders.keySet();
  }

  /**
   * Returns the folders to leave out, of those that a test allows. There are none unless they are
   * most of the jar, as the rest must be packed again.
   *
   * @param digests those of the worker's own folders
   */
  List<String> borrowable(Set<Long> digests, Predicate<String> allowed) {
    List<Map.Entry<String, JarIndex.Part>> same =
        folders.entrySet().stream()
            .filter(each -> digests.contains(each.getValue().digest()))
            .filter(each -> allowed.test(each.getKey()))
            .toList();
    long saved = same.stream().mapToLong(each -> each.getValue().bytes()).sum();
    return 2 * saved > whole.bytes() ? same.stream().map(Map.Entry::getKey).toList() : List.of();
  }

  /** Returns it without some folders. */
  synchronized Content without(List<String> borrowed) throws IOException {
    Content content = contents.get(borrowed);
    if (content == null) {
      content =
          borrowed.isEmpty()
              ? Content.of(() -> Files.newInputStream(path))
              : repacked(Set.copyOf(borrowed));
      contents.put(borrowed, content);
    }
    return content;
  }

  private Content repacked(Set<String> borrowed) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipFile jar = new ZipFile(path.toFile());
        JarWriter rest = new JarWriter(bytes)) {
      rest.addAll(jar, "", file -> !borrowed.contains(JarIndex.folderOf(file)));
    }
    return Content.of(bytes.toByteArray());
  }

  private static ShippedJar ofFolder(Path root) throws IOException {
    ShippedJar shipped = new ShippedJar(root, new HashMap<>(), UNSHARED);
    // A project's own folder is often on the class path, and its data and secrets are not code.
    boolean codeOnly = Path.of("").toAbsolutePath().startsWith(root);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarWriter jar = new JarWriter(bytes);
        Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file :
          files.filter(Files::isRegularFile).filter(Files::isReadable).sorted().toList()) {
        String name = root.relativize(file).toString().replace(File.separatorChar, '/');
        if (!codeOnly || name.endsWith(".class")) {
          jar.add(name, Files.newInputStream(file));
          shipped.folders.put(JarIndex.folderOf(name), UNSHARED);
        }
      }
    }
    shipped.contents.put(List.of(), Content.of(bytes.toByteArray()));
    return shipped;
  }
}
