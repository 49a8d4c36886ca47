package dev.goose.internal.storage;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The threads and memory that a Goose or a worker has been given, for as long as it is open. An
 * engine that the whole JVM shares, as tables do DuckDB, sizes itself by these. Thread-safe.
 */
public final class MachineLimits {
  private static final List<MachineLimits> OPEN = new CopyOnWriteArrayList<>();

  private final int threads;
  private final long memory;
  private final double partOfMachine;

  private MachineLimits(int threads, long memory, double partOfMachine) {
    this.threads = threads;
    this.memory = memory;
    this.partOfMachine = partOfMachine;
  }

  /** Registers the limits of a Goose, which has the machine to itself. */
  public static MachineLimits ofGoose(int threads, long memory) {
    return opened(new MachineLimits(threads, memory, 1));
  }

  /**
   * Registers the limits of a worker, which leaves the cores that it has no slots for to other
   * workers.
   */
  public static MachineLimits ofWorker(int slots, long memory) {
    double part = Math.min(1, (double) slots / Runtime.getRuntime().availableProcessors());
    return opened(new MachineLimits(slots, memory, part));
  }

  /** Returns those that are open or, if none is, what a Goose has by default. */
  public static List<MachineLimits> current() {
    List<MachineLimits> open = List.copyOf(OPEN);
    Runtime jvm = Runtime.getRuntime();
    return open.isEmpty()
        ? List.of(new MachineLimits(jvm.availableProcessors(), jvm.maxMemory(), 1))
        : open;
  }

  /** Returns the most threads that any of the current limits allow. */
  public static int mostThreads() {
    return current().stream().mapToInt(MachineLimits::threads).max().orElseThrow();
  }

  int threads() {
    return threads;
  }

  /**
   * Returns the bytes that an engine may use outside the heap. With the heap, that is 80% of its
   * part of the machine. A memory setting other than the heap's limit takes the place of the part.
   */
  public long bytesOutsideHeap(long machineBytes, long heapBytes) {
    boolean given = memory != heapBytes;
    double part = machineBytes * (given ? 1 : partOfMachine);
    long spare = (long) Math.max(0.8 * part - heapBytes, 0.1 * part);
    return given ? Math.min(memory, spare) : spare;
  }

  /** Withdraws these limits. Closing it twice does no harm. */
  public void close() {
    OPEN.remove(this);
  }

  private static MachineLimits opened(MachineLimits allowance) {
    OPEN.add(allowance);
    return allowance;
  }
}
