package dev.goose.internal.code;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Writes a jar so that the same files always give the same bytes. */
public final class JarWriter implements AutoCloseable {
  private static final LocalDateTime ANY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final ZipOutputStream zip;
  private final Set<String> names = new HashSet<>();

  public JarWriter(OutputStream out) {
    zip = new ZipOutputStream(out);
    zip.setLevel(Deflater.BEST_SPEED);
  }

  /** Adds a file and its folders, by which libraries find resources, and closes its stream. */
  public void add(String name, InputStream content) throws IOException {
    try (content) {
      for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
        start(name.substring(0, slash + 1));
      }
      if (start(name)) {
        content.transferTo(zip);
      }
    }
  }

  /** Adds the files under a prefix in another jar whose names pass a test, without that prefix. */
  public void addAll(ZipFile jar, String prefix, Predicate<String> wanted) throws IOException {
    for (ZipEntry entry : Collections.list(jar.entries())) {
      String name = entry.getName();
      if (!entry.isDirectory() && name.startsWith(prefix) && wanted.test(name)) {
        add(name.substring(prefix.length()), jar.getInputStream(entry));
      }
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private boolean start(String name) throws IOException {
    boolean isNew = names.add(name);
    if (isNew) {
      ZipEntry entry = new ZipEntry(name);
      entry.setTimeLocal(ANY_TIME);
      zip.putNextEntry(entry);
    }
    return isNew;
  }
}
