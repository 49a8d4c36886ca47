package dev.goose.internal.sampling;

import dev.goose.internal.memory.Background;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Looks twenty times a second at the calls that hold a core, and adds up the time for which they
 * wait for something outside this program. It goes by where a thread is, and not by its CPU time,
 * which is also low on a loaded machine. Thread-safe.
 */
public final class WaitSampler {
  public static final WaitSampler JVM = new WaitSampler();

  private static final long TICK_NANOS = 50_000_000;
  private static final int MOST_FRAMES = 64;

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private record Call(Thread thread, AtomicLong waitedNanos) {}

  private final Set<Call> calls = ConcurrentHashMap.newKeySet();
  private final Background background = new Background("goose-profile", this::run);
  private final ProgramActivity activity = new ProgramActivity();
  private final AtomicBoolean sampling = new AtomicBoolean();

  private WaitSampler() {}

  /** Starts to add this thread's waiting to a total, and returns what stops that. */
  public Runnable watch(AtomicLong waitedNanos) {
    Call call = new Call(Thread.currentThread(), waitedNanos);
    calls.add(call);
    if (!sampling.get() && !sampling.getAndSet(true)) {
      background.start();
    }
    return () -> calls.remove(call);
  }

  private void run() {
    try {
      do {
        tick();
      } while (!calls.isEmpty());
    } finally {
      sampling.set(false);
    }
    if (!calls.isEmpty() && !sampling.getAndSet(true)) {
      background.start();
    }
  }

  private void tick() {
    long start = System.nanoTime();
    LockSupport.parkNanos(TICK_NANOS);
    // What lies beyond a few ticks is a pause of the whole JVM, which says nothing about a call.
    long nanos = Math.min(System.nanoTime() - start, 4 * TICK_NANOS);
    // Taking stacks stops the JVM for a moment, so it is done once, and not for calls that compute.
    List<Call> blocked = calls.stream().filter(call -> mayBeBlocked(call.thread())).toList();
    long[] ids = blocked.stream().mapToLong(call -> call.thread().getId()).toArray();
    ThreadInfo[] states =
        ids.length == 0 ? new ThreadInfo[0] : THREADS.getThreadInfo(ids, MOST_FRAMES);
    for (int i = 0; i < states.length; i++) {
      if (states[i] != null && waits(states[i].getStackTrace()) && calls.contains(blocked.get(i))) {
        blocked.get(i).waitedNanos().addAndGet(nanos);
      }
    }
  }

  private static boolean mayBeBlocked(Thread thread) {
    ThreadInfo state = THREADS.getThreadInfo(thread.getId());
    return state != null && (state.getThreadState() != Thread.State.RUNNABLE || state.isInNative());
  }

  private boolean waits(StackTraceElement[] stack) {
    return switch (Blocked.at(stack)) {
      case ON_NETWORK -> true;
      case ASLEEP -> !activity.inChildProcesses();
      case ON_ANOTHER_THREAD -> !activity.onThreads() && !activity.inChildProcesses();
      case NOT -> false;
    };
  }
}
