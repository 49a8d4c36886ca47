package dev.goose.internal.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * One run's private folder in scratch space. The run holds a lock on a file beside it, which the
 * operating system drops however the process dies, so a folder whose lock can be taken has been
 * abandoned.
 */
public final class RunFolder {
  private static final System.Logger LOG = System.getLogger("dev.goose");
  private static final String LOCK = ".lock";
  private static final Pattern LOCK_NAME =
      Pattern.compile("goose-run-\\d+-\\d+-[0-9a-f-]{36}\\.lock");

  // Closing any channel to a file drops this process's lock on it, so it never probes its own.
  private static final String OWN_PREFIX =
      "goose-run-"
          + ProcessHandle.current().pid()
          + "-"
          + ProcessHandle.current().info().startInstant().orElse(Instant.EPOCH).toEpochMilli()
          + "-";

  private final Path path;
  private final FileChannel lock;

  private RunFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Makes a new folder under a root. */
  public static RunFolder create(Path root) throws IOException {
    Files.createDirectories(root);
    while (true) {
      Path path = root.resolve(OWN_PREFIX + UUID.randomUUID());
      FileChannel lock = FileChannel.open(lockOf(path), CREATE_NEW, WRITE);
      // Another process's sweep may take the file for an abandoned one before it is locked.
      if (lock.tryLock() != null && Files.exists(lockOf(path))) {
        Files.createDirectory(path);
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        }
        return new RunFolder(path, lock);
      }
      lock.close();
    }
  }

  /** Deletes the folders of runs whose process has died. */
  public static void sweep(Path root) {
    try (DirectoryStream<Path> locks = Files.newDirectoryStream(root, "goose-run-*" + LOCK)) {
      for (Path file : locks) {
        String name = String.valueOf(file.getFileName());
        if (LOCK_NAME.matcher(name).matches() && !name.startsWith(OWN_PREFIX)) {
          sweepIfDead(root.resolve(name.substring(0, name.length() - LOCK.length())));
        }
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "Could not sweep " + root, e);
    }
  }

  /** Returns the folder. */
  public Path path() {
    return path;
  }

  /** Deletes the folder, with all that is in it. */
  public void delete() {
    try (lock) {
      if (Folders.delete(path)) {
        Files.deleteIfExists(lockOf(path));
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "Could not delete " + lockOf(path) + ": " + e);
    }
  }

  private static void sweepIfDead(Path folder) {
    try (FileChannel channel = FileChannel.open(lockOf(folder), WRITE)) {
      if (channel.tryLock() != null) {
        new RunFolder(folder, channel).delete();
      }
    } catch (IOException | OverlappingFileLockException e) {
      LOG.log(System.Logger.Level.DEBUG, "Left " + folder + " to its owner or another sweep", e);
    }
  }

  private static Path lockOf(Path folder) {
    return folder.resolveSibling(folder.getFileName() + LOCK);
  }
}
