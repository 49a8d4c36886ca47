package dev.goose.internal.execute;

/**
 * A thread that runs the user's code. It is a daemon, so a task that never ends holds up no JVM.
 */
final class TaskThread extends Thread {
  private final Object owner;

  TaskThread(Object owner, String name, Runnable work) {
    super(work, name);
    this.owner = owner;
    setDaemon(true);
  }

  /** Returns whether the caller is one of an executor's tasks. */
  static boolean isWithin(Object executor) {
    return currentThread() instanceof TaskThread thread && thread.owner == executor;
  }
}
