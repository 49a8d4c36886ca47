package dev.goose.internal.store;

import dev.goose.internal.storage.ScratchFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A way to come by a value again that needs nothing to be written. */
public interface Origin {
  /** Returns whether it is the task's own code, which provably gives the same value each time. */
  boolean isDeterministic();

  /**
   * Readies this way, when the value is about to be spilled. Returns null if it cannot be relied
   * on, or would take longer than a file would.
   */
  @Nullable Reload prepare(double secondsByFile, Spills spills);

  /** Where a way may keep a file. */
  interface Spills {
    /** Returns an empty file, of which the caller is the one holder. */
    ScratchFile createFile();
  }

  /** Makes a value equal to the first. */
  interface Reload {
    Object get() throws IOException;

    /** Frees what it needed, once the value is dead. */
    default void release() {}
  }
}
