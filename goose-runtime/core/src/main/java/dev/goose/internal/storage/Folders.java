package dev.goose.internal.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whole folders. Links are never followed, so nothing outside a folder is counted or deleted. */
public final class Folders {
  private static final System.Logger LOG = System.getLogger("dev.goose");

  private Folders() {}

  /** Returns the bytes of all the files in a folder. */
  public static long size(Path folder) {
    long bytes = 0;
    try {
      for (Path path : contents(folder)) {
        var attributes =
            Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        bytes += attributes.isRegularFile() ? attributes.size() : 0;
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "Could not measure all of " + folder, e);
    }
    return bytes;
  }

  /** Deletes a folder, and returns whether it is gone. */
  public static boolean delete(Path folder) {
    try {
      for (Path path : contents(folder).stream().sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
      return true;
    } catch (NoSuchFileException e) {
      return Files.notExists(folder);
    } catch (IOException e) {
      LOG.log(
          System.Logger.Level.WARNING, "Could not delete the scratch folder " + folder + ": " + e);
      return false;
    }
  }

  /** Moves a folder file by file, which works between file systems too. */
  static void move(Path folder, Path target) throws IOException {
    for (Path path : contents(folder)) {
      Path moved = target.resolve(folder.relativize(path));
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        Files.createDirectories(moved);
      } else {
        Files.move(path, moved);
      }
    }
    delete(folder);
  }

  private static List<Path> contents(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
