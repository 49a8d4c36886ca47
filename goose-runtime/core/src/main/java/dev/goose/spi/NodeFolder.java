package dev.goose.spi;

import dev.goose.GooseException;
import dev.goose.internal.storage.RunFolder;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A folder for one node's own files, which only its user can open. If the process is killed, the
 * next node to make a folder in the same place deletes it.
 */
public final class NodeFolder implements AutoCloseable {
  private final RunFolder folder;

  private NodeFolder(RunFolder folder) {
    this.folder = folder;
  }

  /**
   * Makes a new one inside another folder.
   *
   * @throws GooseException if it cannot
   */
  public static NodeFolder in(Path parent) {
    try {
      RunFolder.sweep(parent);
      return new NodeFolder(RunFolder.create(parent));
    } catch (IOException e) {
      throw new GooseException("Could not make a folder in " + parent + ": " + e, e);
    }
  }

  /** Returns where it is. */
  public Path path() {
    return folder.path();
  }

  /** Deletes it, with all that it holds. */
  @Override
  public void close() {
    folder.delete();
  }
}
