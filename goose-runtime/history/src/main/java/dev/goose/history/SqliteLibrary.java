package dev.goose.history;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.atomic.AtomicBoolean;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Loads SQLite's native library ahead of the first connection. The driver's own way seeds a secure
 * random generator to name its copy and then compares the copy byte by byte, which is a sixth of a
 * short program's life. If anything here fails, the driver still loads the library in its own way.
 */
final class SqliteLibrary implements Runnable {
  private static final String FOLDER = "org.sqlite.lib.path";
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private SqliteLibrary() {}

  /** Starts loading on another thread, once in a JVM, while this one sets up the driver. */
  static void startLoading() {
    if (!STARTED.getAndSet(true)) {
      Thread loader = new Thread(new SqliteLibrary(), "goose-sqlite");
      loader.setDaemon(true);
      loader.start();
    }
  }

  /** Takes the driver's own lock, so that a connection which needs the library waits for this. */
  @Override
  @SuppressWarnings("LockOnNonEnclosingClassLiteral")
  public void run() {
    synchronized (SQLiteJDBCLoader.class) {
      if (System.getProperty(FOLDER) == null) {
        try {
          load();
        } catch (Exception | LinkageError leftToTheDriver) {
          // If it fails too, it says why.
        }
      }
    }
  }

  private static void load() throws Exception {
    String name = LibraryLoaderUtil.getNativeLibName();
    String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
    Path folder = privateFolder();
    try (InputStream library = SQLiteJDBCLoader.class.getResourceAsStream(resource)) {
      if (library == null) {
        return;
      }
      Files.write(folder.resolve(name), library.readAllBytes());
      System.setProperty(FOLDER, folder.toString());
      SQLiteJDBCLoader.initialize();
    } finally {
      System.clearProperty(FOLDER);
      Files.deleteIfExists(folder.resolve(name));
      Files.delete(folder);
    }
  }

  /** The name can be guessed, but making the folder fails if anything is there already. */
  private static Path privateFolder() throws IOException {
    String temporary =
        System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir"));
    return Files.createDirectory(
        Path.of(temporary, "goose-sqlite-" + System.nanoTime()),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }
}
