package dev.goose.ignite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.goose.spi.NodeFolder;
import dev.goose.spi.WorkerService;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.apache.ignite.Ignite;
import org.jspecify.annotations.Nullable;

/**
 * The classes that a trial's worker loads, archived for the JVM's class-data sharing, which halves
 * the time that a worker takes to start. A trial that finds no archive has a worker list its
 * classes, and makes one when it ends. It holds code, so it is kept in the {@link UserFolder}.
 */
final class ClassArchive implements AutoCloseable {
  /** Each version of Java and GOOSE that is in use needs one, of about 50 MB. */
  private static final int MOST_KEPT = 3;

  /** Not a program's own jar, even one that holds these classes: it changes with each build. */
  private final List<String> jars =
      Stream.of(Ignite.class, Cache.class, WorkerService.class, Worker.class)
          .flatMap(ClassArchive::sourceOf)
          .filter(file -> file.getName().matches("(ignite-core|cache-api|goose).*\\.jar"))
          .map(File::getPath)
          .distinct()
          .toList();

  private final Path folder;
  private final Path archive;
  private @Nullable NodeFolder drafts;

  ClassArchive(Path folder) {
    List<Object> version = new ArrayList<>(jars);
    jars.forEach(jar -> version.add(new File(jar).lastModified()));
    version.add(System.getProperty("java.home"));
    version.add(System.getProperty("java.vm.version"));
    version.add(System.getProperty("java.vm.compressedOopsMode") == null);
    this.folder = folder;
    archive = folder.resolve(UUID.nameUUIDFromBytes(version.toString().getBytes(UTF_8)) + ".jsa");
  }

  /** Returns the next worker's class path, which must start with the archive's, and its flags. */
  synchronized List<String> flags(String classPath) {
    List<String> path = new ArrayList<>(jars);
    path.add(classPath);
    List<String> flags = new ArrayList<>(List.of("-cp", String.join(File.pathSeparator, path)));
    if (Files.exists(archive)) {
      // A JVM that cannot use it only starts more slowly, which needs no warning.
      flags.addAll(List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off"));
    } else if (drafts == null && !jars.isEmpty() && Files.isWritable(folder)) {
      drafts = NodeFolder.in(folder);
      flags.add("-XX:DumpLoadedClassList=" + drafts.path().resolve("classes"));
    }
    return flags;
  }

  /** Makes the archive, if a worker has listed its classes. That worker must have ended. */
  @Override
  public synchronized void close() {
    try (NodeFolder made = drafts) {
      drafts = null;
      // A worker that was killed may have left half a line.
      if (made != null && Files.readString(made.path().resolve("classes")).endsWith("\n")) {
        Files.move(dump(made.path()), archive, ATOMIC_MOVE);
        deleteOldest();
      }
    } catch (IOException e) {
      Node.LOG.log(System.Logger.Level.DEBUG, "Could not archive the workers' classes", e);
    }
  }

  /** Returns a new archive, of the classes that are listed in a folder. */
  private Path dump(Path in) throws IOException {
    // Java 17 archives a lambda even if its outer class needs another jar, and then cannot link it.
    Path list = in.resolve("classes");
    Files.write(
        list,
        Files.readAllLines(list).stream()
            .filter(line -> !line.startsWith("@lambda-proxy dev/goose/"))
            .toList());
    Path draft = in.resolve("archive");
    List<String> command = new ArrayList<>(List.of(JvmFlags.tool("java")));
    command.addAll(JvmFlags.inherited());
    command.addAll(List.of("-Xshare:dump", "-cp", String.join(File.pathSeparator, jars)));
    command.add("-XX:SharedClassListFile=" + list);
    command.add("-XX:SharedArchiveFile=" + draft);
    Process java =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    int exitCode = java.onExit().join().exitValue();
    if (exitCode != 0) {
      throw new IOException("java -Xshare:dump exited with code " + exitCode);
    }
    return draft;
  }

  private void deleteOldest() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      files
          .map(Path::toFile)
          .filter(file -> file.getName().endsWith(".jsa"))
          .sorted(Comparator.comparingLong(File::lastModified).reversed())
          .skip(MOST_KEPT)
          .forEach(File::delete);
    }
  }

  private static Stream<File> sourceOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    try {
      return source == null ? Stream.of() : Stream.of(new File(source.getLocation().toURI()));
    } catch (URISyntaxException | IllegalArgumentException notAFile) {
      return Stream.of();
    }
  }
}
