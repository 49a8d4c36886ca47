package dev.goose.ignite;

import dev.goose.GooseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Objects;
import java.util.Set;

/** The folder in which a user's nodes keep what no other user may read or change. */
final class UserFolder {
  /** What to do about a folder that cannot be used. */
  static final String ADVICE = "Set GOOSE_CLUSTER_HOME to a folder of your own.";

  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  private UserFolder() {}

  /** Returns where it is, or will be. */
  static Path path() {
    String chosen = System.getenv("GOOSE_CLUSTER_HOME");
    if (chosen != null && !chosen.isEmpty()) {
      return Path.of(chosen).toAbsolutePath();
    }
    Path home = Path.of(System.getProperty("user.home"));
    if (!home.isAbsolute()) { // Java gives "?" for a container's user that has no name.
      throw new GooseException("This user has no home folder for the cluster's key. " + ADVICE);
    }
    return home.resolve(".goose").resolve("cluster");
  }

  /** Returns the user's own, which it makes if need be, and checks. */
  static Path prepared() {
    Path folder = path();
    try {
      prepare(folder);
      return folder;
    } catch (IOException e) {
      throw new GooseException("Could not make %s: %s. %s".formatted(folder, e, ADVICE), e);
    }
  }

  /** Makes such a folder if there is none, and checks it. */
  static void prepare(Path folder) throws IOException {
    if (!Files.isDirectory(folder) && hasPermissions(folder)) {
      Files.createDirectories(Objects.requireNonNull(folder.getParent()));
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    }
    checkPrivate(Files.createDirectories(folder));
  }

  /** Closes a file to all but its owner. */
  static void makePrivate(Path file) throws IOException {
    if (hasPermissions(file)) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }
  }

  /** Refuses a file or folder that is another user's, or open to one. */
  static void checkPrivate(Path path) throws IOException {
    if (!hasPermissions(path)) {
      return;
    }
    PosixFileAttributes found = Files.readAttributes(path, PosixFileAttributes.class);
    if (!found.owner().equals(thisUser())) {
      throw new GooseException(
          "%s belongs to %s, who could join your cluster with its key. %s"
              .formatted(path, found.owner().getName(), ADVICE));
    } else if (!OWNER_ONLY.containsAll(found.permissions())) {
      throw new GooseException(
          "%s is open to other users, who could join your cluster with its key. Delete the key if they may have read it, and otherwise run: chmod %s %s"
              .formatted(path, found.isDirectory() ? "700" : "600", path));
    }
  }

  /** Returns the owner of a new file, since a container's user may have no name to look up. */
  private static UserPrincipal thisUser() throws IOException {
    Path probe = Files.createTempFile("goose", null);
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
    }
  }

  private static boolean hasPermissions(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
