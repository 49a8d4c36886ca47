package dev.goose.internal.remote.protocol;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * What a jar's index says of its files. Jars are compared whole and also by folder, since shading
 * merges them: {@code goose.jar} has all the folders of Ignite's jar, but not its bytes.
 *
 * @param whole all the files
 * @param folders all but the root and META-INF, which describe the jar itself
 * @param hasCode whether it has more than a manifest
 */
public record JarIndex(Part whole, Map<String, Part> folders, boolean hasCode) {
  /**
   * Some of a jar's files, such as a package's classes.
   *
   * @param digest of their paths, sizes and checksums, in any order
   * @param bytes what they take in the jar
   */
  public record Part(long digest, long bytes) {
    private Part plus(Part more) {
      return new Part(digest + more.digest, bytes + more.bytes);
    }
  }

  public static JarIndex of(ZipFile jar) {
    // The whole must differ from a sole folder, which another jar may have among many.
    Part whole = new Part(1, 0);
    Map<String, Part> folders = new HashMap<>();
    boolean hasCode = false;
    for (ZipEntry entry : Collections.list(jar.entries())) {
      if (!entry.isDirectory()) {
        long identity = (long) entry.getName().hashCode() << Integer.SIZE | entry.getCrc();
        var file = new Part(mix(mix(identity) + entry.getSize()), entry.getCompressedSize());
        whole = whole.plus(file);
        hasCode |= !entry.getName().equals(JarFile.MANIFEST_NAME);
        String folder = folderOf(entry.getName());
        if (!folder.isEmpty() && !folder.startsWith("META-INF/")) {
          folders.merge(folder, file, Part::plus);
        }
      }
    }
    return new JarIndex(whole, folders, hasCode);
  }

  /** Returns the folder of a file in a jar, with its last slash. */
  public static String folderOf(String file) {
    return file.substring(0, file.lastIndexOf('/') + 1);
  }

  private static long mix(long bits) {
    return new SplittableRandom(bits).nextLong();
  }
}
