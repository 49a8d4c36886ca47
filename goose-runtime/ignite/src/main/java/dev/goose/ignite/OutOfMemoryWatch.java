package dev.goose.ignite;

import org.apache.ignite.Ignite;
import org.apache.ignite.failure.FailureContext;
import org.apache.ignite.failure.FailureHandler;
import org.apache.ignite.failure.StopNodeFailureHandler;
import org.jspecify.annotations.Nullable;

/**
 * Notices that one of a node's own threads has run out of memory, after which the node may stay in
 * its cluster and yet never answer. Ignite's own report of that needs memory, and so is often lost.
 * Nothing here allocates once a thread has failed. Thread-safe.
 */
final class OutOfMemoryWatch implements Thread.UncaughtExceptionHandler {
  private static final int DEEPEST_CAUSE = 16;

  private final String nodeName;
  private volatile boolean ranOut;

  OutOfMemoryWatch(String nodeName) {
    this.nodeName = nodeName;
    note(new IllegalStateException()); // The first call links classes, which takes memory.
  }

  boolean hasRunOut() {
    return ranOut;
  }

  /** Hears of anything that the node's threads have thrown. */
  void note(@Nullable Throwable thrown) {
    if (isCauseOf(thrown)) {
      ranOut = true;
    }
  }

  /** Returns whether something was thrown for want of memory. */
  static boolean isCauseOf(@Nullable Throwable thrown) {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++) {
      if (cause instanceof OutOfMemoryError) {
        return true;
      }
      cause = cause.getCause();
    }
    return false;
  }

  /** Handles the deaths of the node's present threads. Ignite puts the node's name in theirs. */
  void watchThreads() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[2 * root.activeCount()];
    for (int i = root.enumerate(threads) - 1; i >= 0; i--) {
      if (threads[i].getName().contains(nodeName)) {
        threads[i].setUncaughtExceptionHandler(this);
      }
    }
  }

  /**
   * Returns a handler that stops the node for a failure, unless it is one for its owner to mend.
   */
  FailureHandler failureHandler() {
    return new StopNodeFailureHandler() {
      @Override
      public boolean handle(Ignite ignite, FailureContext failure) {
        note(failure.error());
        return !ranOut && super.handle(ignite, failure);
      }
    };
  }

  @Override
  public void uncaughtException(Thread thread, Throwable thrown) {
    note(thrown);
    if (!ranOut) {
      Node.LOG.log(System.Logger.Level.WARNING, thread.getName() + " has failed", thrown);
    }
  }
}
