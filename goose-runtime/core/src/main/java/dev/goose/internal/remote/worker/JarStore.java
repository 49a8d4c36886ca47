package dev.goose.internal.remote.worker;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.goose.internal.remote.protocol.Peers;
import dev.goose.internal.value.Hasher;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The jars that one user's workers have been sent, by hash, which outlast those workers.
 *
 * <p>It needs no lock. A worker never runs a jar from here: it takes a hard link or a copy into its
 * own folder, and checks the hash of that. So any worker may delete any jar at any time, and one
 * that is damaged or half written is just sent again.
 */
final class JarStore {
  private static final long MOST_BYTES = 1L << 30;
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private record Kept(Path jar, long bytes, FileTime used) {}

  private final Path folder;
  private final long mostBytes;

  JarStore(Path folder, long mostBytes) {
    this.folder = folder;
    this.mostBytes = mostBytes;
  }

  /**
   * Opens this user's store in a scratch folder. If another user could write there, it is one that
   * lasts only as long as a folder of this worker's own.
   */
  static JarStore in(Path scratch, Path own) {
    String user = System.getProperty("user.name", "").replaceAll("[^\\w.-]", "_");
    Path folder = scratch.resolve("goose-jars-" + user);
    try {
      makePrivate(folder, own);
      return new JarStore(folder, MOST_BYTES);
    } catch (IOException e) {
      Peers.LOG.log(
          System.Logger.Level.WARNING,
          "Jars will not be kept when this worker stops. Delete %s to mend that: %s"
              .formatted(folder, e));
      return new JarStore(own.resolve("kept"), MOST_BYTES);
    }
  }

  /** Puts a jar at a path, and returns whether it had an intact one. */
  boolean copy(String hash, Path target) {
    Path kept = folder.resolve(hash);
    try {
      makePrivate(folder, Objects.requireNonNull(target.getParent()));
      linkOrCopy(kept, target);
      if (Hasher.of(target).equals(hash)) {
        Files.setLastModifiedTime(kept, FileTime.from(Instant.now()));
        return true;
      }
      Files.delete(kept);
    } catch (IOException e) {
      // It was never here, or another worker has just deleted it.
    }
    var unused = target.toFile().delete();
    return false;
  }

  /** Keeps a jar if it can, and deletes those that were used longest ago if there are too many. */
  void keep(String hash, Path jar) {
    try {
      makePrivate(folder, jar);
      linkOrCopy(jar, folder.resolve(hash));
      trim();
    } catch (IOException e) {
      Peers.LOG.log(System.Logger.Level.DEBUG, "Did not keep a jar in " + folder, e);
    }
  }

  private void trim() throws IOException {
    List<Kept> all = new ArrayList<>();
    try (Stream<Path> jars = Files.list(folder)) {
      for (Path jar : jars.toList()) {
        try {
          BasicFileAttributes file = Files.readAttributes(jar, BasicFileAttributes.class);
          all.add(new Kept(jar, file.size(), file.lastModifiedTime()));
        } catch (NoSuchFileException e) {
          // Another worker is trimming too.
        }
      }
    }
    all.sort(Comparator.comparing(Kept::used).reversed());
    long bytes = 0;
    for (Kept kept : all) {
      bytes += kept.bytes();
      if (bytes > mostBytes) {
        Files.deleteIfExists(kept.jar());
      }
    }
  }

  /** Checks the folder before each use, since anyone may make it again once it is deleted. */
  private static void makePrivate(Path folder, Path own) throws IOException {
    create(folder);
    if (!Files.isDirectory(folder, NOFOLLOW_LINKS)
        || !Files.getOwner(folder).equals(Files.getOwner(own))
        || (isPosix(folder) && !Files.getPosixFilePermissions(folder).equals(PRIVATE))) {
      throw new IOException("it is not a folder that only this user can open");
    }
  }

  private static void create(Path folder) throws IOException {
    if (isPosix(folder)) {
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
    } else {
      Files.createDirectories(folder);
    }
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static void linkOrCopy(Path from, Path to) throws IOException {
    try {
      Files.createLink(to, from);
    } catch (FileAlreadyExistsException | NoSuchFileException e) {
      throw e;
    } catch (IOException | UnsupportedOperationException noLinks) {
      Files.copy(from, to);
    }
  }
}
