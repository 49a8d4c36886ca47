package dev.goose.internal.storage;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The room that is kept free on a disk for scratch files, at the cost of cached results. */
public final class DiskSpace {
  private static final long MOST_RESERVED_BYTES = 256_000_000;
  private static final int RESERVED_ONE_PART_IN = 10;

  private DiskSpace() {}

  /**
   * Returns how many bytes the disk of a folder lacks of its reserve; none if there is no folder.
   */
  public static long shortfall(Path folder) {
    File file = folder.toFile();
    long usable = file.getUsableSpace();
    if (usable >= MOST_RESERVED_BYTES) {
      return 0;
    }
    long reserve = Math.min(MOST_RESERVED_BYTES, file.getTotalSpace() / RESERVED_ONE_PART_IN);
    return Math.max(0, reserve - usable);
  }

  /**
   * Returns whether freeing a file in one folder makes room in another, which need not exist yet.
   */
  public static boolean isShared(Path folder, Path other) {
    Path existing = other.toAbsolutePath();
    while (existing != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    try {
      return existing != null && Files.getFileStore(folder).equals(Files.getFileStore(existing));
    } catch (IOException e) {
      return false;
    }
  }
}
