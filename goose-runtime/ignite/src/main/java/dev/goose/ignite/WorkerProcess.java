package dev.goose.ignite;

import dev.goose.spi.Departure;
import org.jspecify.annotations.Nullable;

/** A worker that a {@link Launcher} has started. Its {@code toString} starts a sentence. */
interface WorkerProcess {
  /** Returns why it ended, or null if it is not known to have. It does not block. */
  @Nullable Departure ending();

  /** Returns whether it is about to reach a time limit. */
  default boolean isExpiring() {
    return false;
  }

  /** Returns the last that it printed, unless the user has seen that. */
  String lastOutput();

  /** Has it end, without waiting for that. */
  void stop();
}
