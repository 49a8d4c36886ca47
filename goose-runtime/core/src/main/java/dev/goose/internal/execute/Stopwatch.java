package dev.goose.internal.execute;

import com.sun.management.ThreadMXBean;
import dev.goose.flow.Arguments;
import dev.goose.flow.Body;
import dev.goose.internal.storage.DeferredTime;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** Measures one attempt, on the thread that makes it, as closely as its {@link TaskMetrics} ask. */
class Stopwatch {
  /** Measures nothing, for a call that is briefer than a reading of the clock is worth. */
  static final Stopwatch NONE = new Stopwatch();

  @Nullable Object time(Body body, Arguments in) throws Throwable {
    return body.run(in);
  }

  /** Measures elapsed time. */
  static class Wall extends Stopwatch {
    private long start;
    private long end;
    private long deferred;

    @Override
    @Nullable Object time(Body body, Arguments in) throws Throwable {
      long earlier = DeferredTime.soFar();
      start = System.nanoTime();
      try {
        return body.run(in);
      } finally {
        end = System.nanoTime();
        deferred = DeferredTime.soFar() - earlier;
      }
    }

    /** Returns the part of the time that went on work which other tasks defined. */
    long deferredNanos() {
      return deferred;
    }

    long start() {
      return start;
    }

    /** Returns the time taken, or taken so far by an attempt that was abandoned. */
    long nanos() {
      return start == 0 ? 0 : (end == 0 ? System.nanoTime() : end) - start;
    }
  }

  /** Also measures the thread's CPU time and allocation, which costs a few microseconds. */
  static final class Detailed extends Wall {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private double cpuSeconds = Double.NaN;
    private double allocatedBytes = Double.NaN;

    @Override
    @Nullable Object time(Body body, Arguments in) throws Throwable {
      // Both are -1 where they cannot be measured, as on a virtual thread.
      long cpu = THREADS.getCurrentThreadCpuTime();
      long allocated = THREADS.getCurrentThreadAllocatedBytes();
      Object result = super.time(body, in);
      if (allocated >= 0) {
        allocatedBytes = (double) (THREADS.getCurrentThreadAllocatedBytes() - allocated);
      }
      if (cpu >= 0) {
        cpuSeconds = (THREADS.getCurrentThreadCpuTime() - cpu) / 1e9;
      }
      return result;
    }

    double cpuSeconds() {
      return cpuSeconds;
    }

    double allocatedBytes() {
      return allocatedBytes;
    }
  }
}
