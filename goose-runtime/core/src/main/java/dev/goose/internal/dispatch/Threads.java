package dev.goose.internal.dispatch;

import dev.goose.internal.execute.Timeouts;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where work runs in this JVM.
 *
 * @param start starts some work, and returns what completes when it has ended
 * @param timeouts the threads for its attempts that have a timeout, or null if timeouts are off
 */
record Threads(Function<Runnable, CompletableFuture<?>> start, @Nullable Timeouts timeouts) {
  /** Returns threads that are never in short supply, and so can also serve for timeouts. */
  static Threads startedBy(Function<Runnable, CompletableFuture<?>> start) {
    return new Threads(start, new Timeouts(start));
  }
}
