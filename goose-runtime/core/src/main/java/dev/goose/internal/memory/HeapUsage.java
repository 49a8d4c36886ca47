package dev.goose.internal.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What the JVM says of its heap. Thread-safe. */
public final class HeapUsage {
  /** Collections that only measure the heap take at most one part in so many of the time. */
  private static final int ONE_PART_IN = 30;

  private static final double NEARLY_FULL_SHARE = 0.95;
  private static final int ARRAY_HEADER_BYTES = 16;

  /** They are a class of their own since finding them takes a few milliseconds. */
  private static final class Beans {
    static final List<GarbageCollectorMXBean> COLLECTORS =
        ManagementFactory.getGarbageCollectorMXBeans();
    static final List<MemoryPoolMXBean> OUTSIDE_EDEN =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && !pool.getName().contains("Eden"))
            .toList();
  }

  /** The size of the G1 collector's regions, or zero under another collector. */
  private static final class Regions {
    static final long LEAST_BYTES = 1 << 20;
    static final long BYTES = find();

    private static long find() {
      try {
        var jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return Long.parseLong(jvm.getVMOption("G1HeapRegionSize").getValue());
      } catch (RuntimeException e) {
        return 0; // It is not HotSpot.
      }
    }
  }

  private long nextCollection = System.nanoTime();

  /** Returns what an array with so much content takes. G1 gives a large one whole regions. */
  public static long ofArray(long contentBytes) {
    long bytes = contentBytes + ARRAY_HEADER_BYTES;
    long region = bytes < Regions.LEAST_BYTES / 2 ? 0 : Regions.BYTES;
    return region == 0 || bytes <= region / 2 ? bytes : (bytes + region - 1) / region * region;
  }

  /** Returns whether a task may be about to fill the heap. Garbage counts too. */
  public static boolean isNearlyFull() {
    return inUse() > NEARLY_FULL_SHARE * Heap.SIZE;
  }

  /** Returns the bytes in use, garbage included. */
  static long inUse() {
    Runtime jvm = Runtime.getRuntime();
    return jvm.totalMemory() - jvm.freeMemory();
  }

  /** Returns the bytes in use, less those of small objects made since the last collection. */
  long outsideEden() {
    long bytes = 0;
    for (MemoryPoolMXBean pool : Beans.OUTSIDE_EDEN) {
      bytes += pool.getUsage().getUsed();
    }
    return bytes;
  }

  long collections() {
    return Beans.COLLECTORS.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
  }

  /** Returns whether it is long enough since the last {@link #collect}; if so, only this once. */
  synchronized boolean claimCollection() {
    boolean due = System.nanoTime() - nextCollection >= 0;
    if (due) {
      nextCollection = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    }
    return due;
  }

  /** Lets the next claim succeed, however recent the last collection was. */
  synchronized void allowCollection() {
    nextCollection = System.nanoTime();
  }

  /** Collects all the garbage, and returns the bytes that are left. */
  long collect() {
    long start = System.nanoTime();
    System.gc();
    long live = inUse();
    synchronized (this) {
      nextCollection = start + ONE_PART_IN * (System.nanoTime() - start);
    }
    return live;
  }
}
