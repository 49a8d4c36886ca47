package dev.goose.internal.tables.files;

import dev.goose.annotations.DataFile;
import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.tables.TableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The files that a path stands for: itself, those in it, or those that match it as a glob. */
public final class FileSet implements Source.InputFiles {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private final Object origin;
  private final String extension;

  public FileSet(Path path, String extension) {
    origin = path.toAbsolutePath();
    this.extension = extension;
  }

  public FileSet(DataFile file, String extension) {
    origin = file;
    this.extension = extension;
  }

  @Override
  public Object origin() {
    return origin;
  }

  /** Returns the files as they are now, in the order of their names. There is at least one. */
  List<Path> list() {
    Path path = path();
    if (Files.isRegularFile(path)) {
      return List.of(path);
    }
    Path folder = path;
    while (!Files.isDirectory(folder) && folder.getParent() != null) {
      folder = folder.getParent();
    }
    String glob = folder.relativize(path).toString();
    if (!glob.isEmpty() && !WILDCARD.matcher(glob).find()) {
      throw new TableException(path + ": there is no such file");
    }
    String sought = glob.isEmpty() ? "*." + extension : glob;
    List<Path> found;
    try {
      found =
          glob.isEmpty()
              ? FileListing.ofFolder(folder, extension)
              : FileListing.ofGlob(folder, glob, extension);
    } catch (IOException | IllegalArgumentException e) {
      throw new TableException(folder + ": cannot look for " + sought + ": " + e, e);
    }
    if (found.isEmpty()) {
      throw new TableException(folder + ": no file matches " + sought);
    }
    return found;
  }

  /** As {@link #list()}, but in the order in which they are read as a record. */
  List<Path> list(Schema schema) {
    return list().stream().sorted(new PartitionOrder(schema)).toList();
  }

  @Override
  public double bytes() {
    return list().stream().mapToDouble(file -> (double) file.toFile().length()).sum();
  }

  /** Returns the names for DuckDB, which would otherwise take each for a glob again. */
  static String[] literally(List<Path> files) {
    return files.stream()
        .map(file -> file.toString().replaceAll("[*?\\[]", "[$0]"))
        .toArray(String[]::new);
  }

  /**
   * Splits files into runs of neighbours that have the same layout, to be read by one scan each.
   */
  static <L> List<Map.Entry<L, List<Path>>> runs(List<Path> files, Function<Path, L> layouts) {
    List<Map.Entry<L, List<Path>>> runs = new ArrayList<>();
    for (Path file : files) {
      L layout = layouts.apply(file);
      if (runs.isEmpty() || !runs.get(runs.size() - 1).getKey().equals(layout)) {
        runs.add(Map.entry(layout, new ArrayList<>()));
      }
      runs.get(runs.size() - 1).getValue().add(file);
    }
    return runs;
  }

  @Override
  public String toString() {
    return String.valueOf(path().getFileName());
  }

  private Path path() {
    return origin instanceof DataFile file ? file.path() : (Path) origin;
  }
}
