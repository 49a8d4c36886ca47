package dev.goose.internal.execute;

import dev.goose.flow.Arguments;
import dev.goose.flow.Body;
import dev.goose.internal.memory.Reservation;
import dev.goose.internal.sampling.WaitSampler;
import dev.goose.internal.storage.DeferredTime;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.atomic.AtomicLong;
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

  /** Also measures the call's memory and any waiting on a core, which costs about a microsecond. */
  static class WithMemory extends Wall {
    final Reservation memory;

    private final @Nullable AtomicLong waitedNanos;

    /** Takes what the call's waiting is to be added to, or null if it holds no core. */
    WithMemory(Reservation memory, @Nullable AtomicLong waitedNanos) {
      this.memory = memory;
      this.waitedNanos = waitedNanos;
    }

    @Override
    @Nullable Object time(Body body, Arguments in) throws Throwable {
      Runnable endWatch = waitedNanos == null ? () -> {} : WaitSampler.JVM.watch(waitedNanos);
      memory.begin();
      try {
        return super.time(body, in);
      } finally {
        memory.end();
        endWatch.run();
      }
    }
  }

  /** Also measures the thread's CPU time, for a call that history is to keep. */
  static final class Detailed extends WithMemory {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private double cpuSeconds = Double.NaN;

    Detailed(Reservation memory, @Nullable AtomicLong waitedNanos) {
      super(memory, waitedNanos);
    }

    @Override
    @Nullable Object time(Body body, Arguments in) throws Throwable {
      // It is -1 where it cannot be measured, as on a virtual thread.
      long cpu = THREADS.getCurrentThreadCpuTime();
      Object result = super.time(body, in);
      if (cpu >= 0) {
        cpuSeconds = (THREADS.getCurrentThreadCpuTime() - cpu) / 1e9;
      }
      return result;
    }

    double cpuSeconds() {
      return cpuSeconds;
    }

    /** Returns the most of a core that its thread used, which is at least its mean. */
    double peakCores() {
      double mean = Math.min(1, cpuSeconds / (Math.max(1, nanos()) / 1e9));
      return memory.peakCores() > mean ? memory.peakCores() : mean;
    }
  }
}
