package dev.goose.internal.remote.worker;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.goose.internal.code.JarWriter;
import dev.goose.internal.code.SearchPath;
import dev.goose.internal.value.Hasher;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Packs what a worker runs from into one jar, to copy to other machines. */
public final class WorkerJar {
  /** A class of each artifact that a worker loads. Only a driver opens a database. */
  private static final List<String> RUNTIME =
      List.of(
          WorkerJar.class.getName(),
          "dev.goose.annotations.Task",
          "dev.goose.graph.Graph",
          "dev.goose.plan.Plan",
          "dev.goose.history.Store",
          "org.objectweb.asm.ClassReader",
          "org.objectweb.asm.tree.ClassNode",
          "org.objectweb.asm.tree.analysis.Analyzer",
          "org.objectweb.asm.util.Textifier",
          "com.fasterxml.jackson.annotation.JsonValue",
          "com.fasterxml.jackson.core.JsonParser",
          "com.fasterxml.jackson.databind.ObjectMapper",
          "de.siegmar.fastcsv.reader.CsvReader");

  /** These describe one jar, and would be wrong for the merged one. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "META-INF/(MANIFEST\\.MF|INDEX\\.LIST|[^/]+\\.(SF|RSA|DSA|EC))|.*module-info\\.class");

  private static final Pattern NAME = Pattern.compile("goose-worker-.*\\.jar");
  private static final int MOST_KEPT = 3;

  private WorkerJar() {}

  /** Returns the jar in a folder that has the runtime and the entries that hold some classes. */
  public static Path in(Path folder, List<Class<?>> others) throws IOException {
    Set<String> missing = new HashSet<>();
    Stream.concat(RUNTIME.stream(), others.stream().map(Class::getName))
        .forEach(name -> missing.add(name.replace('.', '/') + ".class"));
    List<Path> entries = new ArrayList<>();
    Hasher version = new Hasher();
    for (Path entry : SearchPath.of(WorkerJar.class.getClassLoader())) {
      if (removeFound(missing, entry)) {
        entries.add(entry);
        hash(entry, version);
      }
    }
    Path jar = folder.resolve("goose-worker-" + version.finish() + ".jar");
    if (Files.exists(jar)) {
      Files.setLastModifiedTime(jar, FileTime.from(Instant.now()));
    } else {
      write(entries, jar, Files.createTempFile(folder, "goose-worker", ".tmp"));
      deleteOldest(folder);
    }
    return jar;
  }

  /** Removes the files that an entry has, and returns whether there were any. */
  private static boolean removeFound(Set<String> files, Path entry) throws IOException {
    if (Files.isDirectory(entry)) {
      return files.removeIf(file -> Files.exists(entry.resolve(file)));
    }
    try (ZipFile jar = new ZipFile(entry.toFile())) {
      return files.removeIf(file -> jar.getEntry(file) != null);
    } catch (ZipException e) {
      return false; // Java passes over what is no jar.
    }
  }

  private static void hash(Path entry, Hasher version) throws IOException {
    for (Path file : filesOf(entry)) {
      version.add(entry.relativize(file).toString());
      Files.copy(file, version.stream());
    }
  }

  private static void write(List<Path> entries, Path jar, Path draft) throws IOException {
    try {
      try (JarWriter out = new JarWriter(new BufferedOutputStream(Files.newOutputStream(draft)))) {
        for (Path entry : entries) {
          add(entry, out);
        }
      }
      Files.move(draft, jar, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void add(Path entry, JarWriter out) throws IOException {
    if (Files.isDirectory(entry)) {
      for (Path file : filesOf(entry)) {
        String name = entry.relativize(file).toString().replace(File.separatorChar, '/');
        if (!LEFT_OUT.matcher(name).matches()) {
          out.add(name, Files.newInputStream(file));
        }
      }
    } else {
      try (ZipFile jar = new ZipFile(entry.toFile())) {
        out.addAll(jar, "", LEFT_OUT.asMatchPredicate().negate());
      }
    }
  }

  /** Returns the files under a folder, or a jar itself. */
  private static List<Path> filesOf(Path entry) throws IOException {
    try (Stream<Path> files = Files.walk(entry, FileVisitOption.FOLLOW_LINKS)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static void deleteOldest(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      files
          .map(Path::toFile)
          .filter(file -> NAME.matcher(file.getName()).matches())
          .sorted(Comparator.comparingLong(File::lastModified).reversed())
          .skip(MOST_KEPT)
          .forEach(File::delete);
    }
  }
}
