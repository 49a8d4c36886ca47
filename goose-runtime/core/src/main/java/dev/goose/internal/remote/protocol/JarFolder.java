package dev.goose.internal.remote.protocol;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The files of one folder in a jar, such as a package's classes. Jars are compared by folder, since
 * shading merges them: {@code goose.jar} has all the folders of Ignite's jar, but not its bytes.
 *
 * @param digest of the files' paths, sizes and checksums, in any order
 * @param bytes what they take in the jar
 */
public record JarFolder(long digest, long bytes) {
  /** Reads a jar's index. It leaves out the root and META-INF, which describe the jar itself. */
  public static Map<String, JarFolder> allIn(ZipFile jar) {
    Map<String, JarFolder> folders = new HashMap<>();
    for (ZipEntry entry : Collections.list(jar.entries())) {
      String folder = nameOf(entry.getName());
      if (!entry.isDirectory() && !folder.isEmpty() && !folder.startsWith("META-INF/")) {
        long identity = (long) entry.getName().hashCode() << Integer.SIZE | entry.getCrc();
        var file = new JarFolder(mix(mix(identity) + entry.getSize()), entry.getCompressedSize());
        folders.merge(folder, file, JarFolder::plus);
      }
    }
    return folders;
  }

  /** Returns the folder of a file in a jar, with its last slash. */
  public static String nameOf(String file) {
    return file.substring(0, file.lastIndexOf('/') + 1);
  }

  private JarFolder plus(JarFolder more) {
    return new JarFolder(digest + more.digest, bytes + more.bytes);
  }

  private static long mix(long bits) {
    return new SplittableRandom(bits).nextLong();
  }
}
