package dev.goose.internal.sampling;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Objects;

/**
 * Says whether this program has work under way that a blocked call may have started, and for which
 * it would then be right to hold a core. Each answer is slow to find, and is kept for a moment. Not
 * thread-safe.
 */
final class ProgramActivity {
  private static final long KEPT_NANOS = 40_000_000;
  private static final long CHILDREN_KEPT_NANOS = 500_000_000;
  private static final String CARRYING_A_VIRTUAL_THREAD = "jdk.internal.vm.Continuation";
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private long threadsDue = System.nanoTime();
  private long childrenDue = threadsDue;
  private boolean onThreads;
  private boolean inChildProcesses;

  /** Returns whether another thread is in any code but the JDK's own input and output. */
  boolean onThreads() {
    if (System.nanoTime() - threadsDue >= 0) {
      long self = Thread.currentThread().getId();
      onThreads =
          Arrays.stream(THREADS.getThreadInfo(THREADS.getAllThreadIds(), 1))
              .filter(Objects::nonNull)
              .filter(thread -> thread.getThreadId() != self)
              .anyMatch(ProgramActivity::isAtWork);
      threadsDue = System.nanoTime() + KEPT_NANOS;
    }
    return onThreads;
  }

  /** Returns whether this JVM has started a program that is still running. */
  boolean inChildProcesses() {
    if (System.nanoTime() - childrenDue >= 0) {
      inChildProcesses = ProcessHandle.current().children().findAny().isPresent();
      childrenDue = System.nanoTime() + CHILDREN_KEPT_NANOS;
    }
    return inChildProcesses;
  }

  private static boolean isAtWork(ThreadInfo thread) {
    StackTraceElement[] top = thread.getStackTrace();
    return top.length > 0
        && (thread.getThreadState() == Thread.State.RUNNABLE
            ? !isIdleIn(top[0])
            : top[0].getClassName().equals(CARRYING_A_VIRTUAL_THREAD));
  }

  /** The JVM calls a thread runnable even while it is blocked in one of these native methods. */
  private static boolean isIdleIn(StackTraceElement frame) {
    String type = frame.getClassName();
    return frame.isNativeMethod()
        && (Blocked.isNetwork(type)
            || type.startsWith("io.netty.channel.")
            || type.equals("java.io.FileInputStream")
            || type.equals("java.lang.ref.Reference"));
  }
}
