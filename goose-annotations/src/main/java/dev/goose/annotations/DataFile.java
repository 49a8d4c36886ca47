package dev.goose.annotations;

import java.nio.file.Path;

/**
 * A file that passes between tasks, made by {@link Scratch}. GOOSE deletes it after its last
 * reader, unless it is part of a requested output, when it becomes the caller's.
 */
public interface DataFile {
  /** Returns where the file is now. Pass the {@code DataFile} on rather than this path. */
  Path path();
}
