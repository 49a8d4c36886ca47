package dev.goose.internal.memory;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One attempt's claim on the heap, and what it turns out to use. Thread-safe. */
public final class Reservation {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private static final ThreadLocal<@Nullable Reservation> CURRENT = new ThreadLocal<>();

  /** The values that a call reads, which must be on the heap while it runs. */
  public interface Inputs {
    /** Returns the size of those that no running call has pinned, allocating nothing. */
    long bytesToPin();

    void pin();
  }

  final Object run;
  final TaskMemory task;
  final Inputs inputs;
  final boolean alone;

  /** When it was admitted. */
  long admittedAt;

  private @Nullable Thread thread;
  private boolean paused;

  /** The call whose task has started this one's run on the same thread, if any has. */
  private @Nullable Reservation outer;

  private long allocatedBefore;
  private long allocated;
  private long allocatedAtCollection;
  private long live;
  private long most;

  private long cpuNanos;
  private long cpuReadAt;
  private double peakCores = Double.NaN;
  private double heldSum;
  private int readings;

  /**
   * Makes a claim that is yet to be admitted.
   *
   * @param run what is the same for all the calls of a run
   * @param alone whether it is to have the whole heap
   */
  public Reservation(Object run, TaskMemory task, Inputs inputs, boolean alone) {
    this.run = run;
    this.task = task;
    this.inputs = inputs;
    this.alone = alone;
  }

  /** Starts to measure, on the thread that runs the task's code. */
  public synchronized void begin() {
    thread = Thread.currentThread();
    allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();
    outer = CURRENT.get();
    CURRENT.set(this);
  }

  /** Stops measuring, on the same thread. */
  public synchronized void end() {
    allocated = THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore;
    thread = null;
    CURRENT.set(outer);
  }

  /** Stops counting what this thread allocates for its call, and returns what starts that again. */
  static Runnable pauseOnThisThread() {
    Reservation call = CURRENT.get();
    return call == null ? () -> {} : call.pause();
  }

  private synchronized Runnable pause() {
    long soFar = THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore;
    paused = true;
    return () -> resumeFrom(soFar);
  }

  private synchronized void resumeFrom(long soFar) {
    allocatedBefore = THREADS.getCurrentThreadAllocatedBytes() - soFar;
    paused = false;
  }

  /** Measures some work on this thread. */
  public <T extends @Nullable Object> T measure(Supplier<T> work) {
    begin();
    try {
      return work.get();
    } finally {
      end();
    }
  }

  /** Notes something that the call is known to have held, such as its result. */
  public synchronized void noteHeld(long bytes) {
    most = Math.max(most, bytes);
  }

  /** Returns what its thread allocated, or NaN where the JVM does not count that. */
  public synchronized double allocatedBytes() {
    return allocatedBefore < 0 ? Double.NaN : (double) allocated;
  }

  /** Returns the estimate of the most that the call held, apart from its inputs. */
  public long peakBytes() {
    return task.peak(reading());
  }

  /** Returns the mean of the estimates that were taken while it ran, and at its end. */
  public synchronized double meanBytes() {
    return Math.min(
        (double) peakBytes(), (heldSum + (double) task.held(reading())) / (readings + 1));
  }

  /** Returns the most of a core that its thread used between two readings, or NaN. */
  public synchronized double peakCores() {
    return peakCores;
  }

  synchronized TaskMemory.Reading reading() {
    return new TaskMemory.Reading(most, live, allocated - allocatedAtCollection);
  }

  /** Returns whether its thread waits for something else, which may be another run. */
  synchronized boolean isBlocked() {
    return thread != null && thread.getState() != Thread.State.RUNNABLE;
  }

  /** Returns whether its task has started the run that this thread is in. */
  synchronized boolean isOnThisThread() {
    return Thread.currentThread().equals(thread);
  }

  /** Reads its thread's counters from another thread, and returns the bytes allocated so far. */
  synchronized long poll() {
    if (thread != null && !paused) {
      long id = thread.getId();
      allocated = Math.max(allocated, THREADS.getThreadAllocatedBytes(id) - allocatedBefore);
      long cpu = THREADS.getThreadCpuTime(id);
      long now = System.nanoTime();
      if (cpuReadAt != 0 && cpu >= 0) {
        double cores = Math.min(1, (double) (cpu - cpuNanos) / (now - cpuReadAt));
        peakCores = cores <= peakCores ? peakCores : cores;
      }
      cpuNanos = cpu;
      cpuReadAt = now;
    }
    return allocated;
  }

  /** Learns that a collection has left some part of all that it has allocated. */
  synchronized void noteSurvival(double part) {
    if (thread != null) {
      live = (long) (part * allocated);
      most = Math.max(most, live);
      allocatedAtCollection = allocated;
      task.noteSurvival(live, allocated);
    }
  }

  /** Adds to the mean. */
  synchronized void noteReading() {
    heldSum += (double) task.held(reading());
    readings++;
  }
}
