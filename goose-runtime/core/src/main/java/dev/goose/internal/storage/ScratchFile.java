package dev.goose.internal.storage;

import dev.goose.annotations.DataFile;
import dev.goose.report.StoredFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A file in a folder of its own, so that it keeps its name and its side files go with it. */
public final class ScratchFile extends Lease implements DataFile {
  private final ScratchSpace space;
  private final String task;
  private final List<String> keys;
  private final double created;
  private volatile Path path;

  // Guarded by the space.
  private long bytes;
  private double freed = Double.NaN;
  private boolean delivered;
  private List<Long> stamp = List.of();

  ScratchFile(ScratchSpace space, Path path, String task, List<Object> keys) {
    super(List.of());
    this.space = space;
    this.path = path;
    this.task = task;
    this.keys = KeyLabels.of(keys);
    created = space.now();
  }

  /** Returns what goes with a data file: the folder of its own, if GOOSE made it. */
  public static Path rootOf(DataFile file) {
    return file instanceof ScratchFile own ? own.folder() : file.path();
  }

  /**
   * Returns a data file with its side files and folders, by their paths from its own folder, in
   * order.
   */
  public static SortedMap<String, Path> contentsOf(DataFile file) throws IOException {
    Path folder = Objects.requireNonNull(file.path().toAbsolutePath().getParent());
    SortedMap<String, Path> contents = new TreeMap<>();
    try (Stream<Path> paths =
        Files.walk(rootOf(file).toAbsolutePath(), FileVisitOption.FOLLOW_LINKS)) {
      paths
          .filter(
              path ->
                  !path.equals(folder) && (Files.isRegularFile(path) || Files.isDirectory(path)))
          .forEach(
              path ->
                  contents.put(
                      folder.relativize(path).toString().replace(File.separatorChar, '/'), path));
    }
    return contents;
  }

  @Override
  public Path path() {
    return path;
  }

  /** Takes the file's size, now that its task has ended, and returns it. */
  public long measure() {
    long size = Folders.size(folder());
    synchronized (space) {
      if (isInScratch()) {
        space.account(size - bytes);
        bytes = size;
      }
    }
    return size;
  }

  /** Counts bytes that are about to be added to the file. */
  public void grow(long more) {
    synchronized (space) {
      if (isInScratch()) {
        bytes += more;
        space.account(more);
      }
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }

  @Override
  protected void free() {
    if (space.options().pruning()) {
      delete();
    }
  }

  void delete() {
    synchronized (space) {
      if (!isInScratch()) {
        return;
      }
    }
    Folders.delete(folder());
    gone();
  }

  /** Notes that the file is no longer in scratch space. */
  void gone() {
    synchronized (space) {
      if (isInScratch()) {
        freed = space.now();
        space.account(-bytes);
      }
    }
  }

  /** Moves the file into a folder of the caller's, unless it is there already. */
  void deliver(Path outputs) throws IOException {
    synchronized (space) {
      if (isInScratch()) {
        Path target = outputs.resolve(folder().getFileName());
        Folders.move(folder(), target);
        path = target.resolve(path.getFileName());
        delivered = true;
        stamp = stamp();
        space.account(-bytes);
      }
    }
  }

  /** Returns whether the caller has changed or moved the file since it was delivered. */
  boolean wasTouched() {
    return !stamp.equals(stamp());
  }

  boolean isIn(ScratchSpace other) {
    return space == other;
  }

  StoredFile describe(String worker, double end) {
    double until = Double.isNaN(freed) ? end : freed;
    String name = String.valueOf(path.getFileName());

    return new StoredFile(name, task, keys, worker, bytes, created, until, delivered);
  }

  private List<Long> stamp() {
    File file = path.toFile();
    return List.of(file.length(), file.lastModified());
  }

  private boolean isInScratch() {
    return !delivered && Double.isNaN(freed);
  }

  private Path folder() {
    return Objects.requireNonNull(path.getParent());
  }
}
