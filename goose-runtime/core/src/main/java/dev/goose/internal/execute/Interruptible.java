package dev.goose.internal.execute;

import org.jspecify.annotations.Nullable;

/**
 * One piece of work on a borrowed thread. Another thread can interrupt it, and the interrupt never
 * reaches what the thread does before or afterwards. Thread-safe.
 */
public final class Interruptible {
  private @Nullable Thread thread;
  private boolean interrupted;

  /** Does the work on this thread, with the user's class loader. */
  public void run(ClassLoader loader, Runnable work) {
    Thread current = Thread.currentThread();
    ClassLoader own = current.getContextClassLoader();
    enter(current);
    try {
      current.setContextClassLoader(loader);
      work.run();
    } finally {
      current.setContextClassLoader(own);
      leave();
    }
  }

  /** Interrupts the work, now or as soon as it starts. */
  public synchronized void interrupt() {
    interrupted = true;
    if (thread != null) {
      thread.interrupt();
    }
  }

  /** Returns the thread that is doing the work, if one is. */
  public synchronized @Nullable Thread thread() {
    return thread;
  }

  private synchronized void enter(Thread current) {
    thread = current;
    if (interrupted) {
      current.interrupt();
    }
  }

  private synchronized void leave() {
    thread = null;
    if (interrupted) {
      Thread.interrupted();
    }
  }
}
