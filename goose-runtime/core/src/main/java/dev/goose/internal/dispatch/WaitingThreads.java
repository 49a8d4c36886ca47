package dev.goose.internal.dispatch;

import dev.goose.graph.Needs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Gives each waiting call a thread, beside those of the executor. A task that may have very many
 * calls at once gets virtual threads, if the JDK has them. Others get ordinary threads, since a
 * virtual one that blocks in native code keeps the rest from running, and its memory cannot be
 * measured. Thread-safe.
 */
final class WaitingThreads implements AutoCloseable {
  private static final int MOST_ORDINARY = 256;

  /** Virtual threads were a preview before this release. */
  private static final int FIRST_JDK = 21;

  private static final @Nullable Executor VIRTUAL = findVirtual();

  private final ThreadCache cache = new ThreadCache("goose-wait");
  private final Threads ordinary = Threads.startedBy(cache::submit);
  private final Threads many =
      VIRTUAL == null
          ? ordinary
          : Threads.startedBy(work -> CompletableFuture.runAsync(work, VIRTUAL));

  /** Returns the threads for a task's calls. */
  Threads forTask(Needs needs) {
    return needs.limit() > MOST_ORDINARY ? many : ordinary;
  }

  @Override
  public void close() {
    cache.close();
  }

  private static @Nullable Executor findVirtual() {
    if (Runtime.version().feature() < FIRST_JDK) {
      return null;
    }
    try {
      MethodHandle start =
          MethodHandles.publicLookup()
              .findStatic(
                  Thread.class,
                  "startVirtualThread",
                  MethodType.methodType(Thread.class, Runnable.class));
      return MethodHandleProxies.asInterfaceInstance(Executor.class, start);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
