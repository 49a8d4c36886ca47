package dev.goose.internal.memory;

import dev.goose.GooseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the values of all this JVM's runs, with the working memory of their calls, within the heap.
 *
 * <p>Limits are shares of what is <i>available</i>: the heap, less what the program itself holds.
 * Past {@value #BACKGROUND_SHARE} of that, a thread spills values in the background. Past {@value
 * #MOST_SHARE}, whoever needs more room spills too, or waits. The rest is left to the garbage
 * collector, and for estimates that are too low. Thread-safe.
 */
public final class Heap {
  /** The most that the heap can grow to. */
  public static final long SIZE = Runtime.getRuntime().maxMemory();

  public static final Heap JVM = new Heap();

  private static final double BACKGROUND_SHARE = 0.6;
  private static final double MOST_SHARE = 0.67;

  /** Past this the heap is about to run out, so a storage budget gives way. */
  private static final double CRITICAL_SHARE = 0.8;

  /** The most that one call is given to hold in a single value that could be loaded in parts. */
  private static final double WHOLE_VALUE_SHARE = 0.55;

  /** Values that take less than this in all are never what fills the heap. */
  private static final long MINOR_BYTES = SIZE / 64;

  /** Less than this is allocated without looking at the heap, since that takes the JVM's lock. */
  private static final long BYTES_BETWEEN_CHECKS = SIZE / 1024;

  private static final long PAUSE_NANOS = 200_000;

  /** Has values on the heap. */
  public interface Spiller {
    long residentBytes();

    /**
     * Takes about so many bytes off the heap, and returns whether it found any to take.
     *
     * @param critical whether to pass a storage budget, and to throw if the disk is full
     */
    boolean spill(long bytes, boolean critical);

    /** Returns a sentence on what it cannot take off the heap, or nothing. */
    String obstacle();
  }

  final HeapUsage usage = new HeapUsage();
  private final Admission admission = new Admission(this);
  private final List<Spiller> spillers = new CopyOnWriteArrayList<>();
  private final Background background = new Background("goose-spill", this::spillAhead);

  private final AtomicLong resident = new AtomicLong();
  private final AtomicLong pinned = new AtomicLong();
  private final AtomicLong loading = new AtomicLong();
  private final AtomicLong spilling = new AtomicLong();
  private final AtomicLong unchecked = new AtomicLong();

  /** What the program itself holds, as last measured. */
  private volatile long unmanaged;

  private Heap() {}

  public Admission admission() {
    return admission;
  }

  public void register(Spiller spiller) {
    spillers.add(spiller);
    usage.allowCollection(); // The program may have come to hold more since the last run.
  }

  public void unregister(Spiller spiller) {
    spillers.remove(spiller);
    if (spillers.isEmpty()) {
      unmanaged = 0;
    }
  }

  /** Counts values that have come onto the heap or, if it is negative, left. */
  public void addResident(long bytes) {
    resident.addAndGet(bytes);
  }

  /** Counts values that cannot be spilled for now or, if it is negative, can be again. */
  public void addPinned(long bytes) {
    pinned.addAndGet(bytes);
  }

  /** Counts values that are being written out or, if it is negative, no longer are. */
  public void addSpilling(long bytes) {
    spilling.addAndGet(bytes);
  }

  /** Returns whether so much could be held at once, with everything else spilled. */
  public static boolean canEverHold(long bytes) {
    return bytes <= CRITICAL_SHARE * SIZE;
  }

  /** Returns whether a call could hold so much at once, with or without what is pinned already. */
  public boolean canHold(long bytes, boolean besidePinned) {
    return bytes <= MINOR_BYTES
        || bytes + (besidePinned ? pinned.get() : 0) <= WHOLE_VALUE_SHARE * available();
  }

  /**
   * Makes room for a value that is to be loaded, and returns it. It is no call's working memory.
   * The maker may be asked twice.
   */
  public <T extends @Nullable Object> T allocate(long bytes, Supplier<T> maker) {
    loading.addAndGet(bytes);
    Runnable resume = Reservation.pauseOnThisThread();
    try {
      makeRoomAfter(bytes);
      try {
        return maker.get();
      } catch (OutOfMemoryError e) {
        // An estimate was low, or the free heap is in pieces.
        Headroom.await();
        spillAll();
        return maker.get();
      }
    } finally {
      resume.run();
      loading.addAndGet(-bytes);
    }
  }

  /** Spills what must go, now that so much more is needed. */
  public void makeRoomAfter(long bytes) {
    if (unchecked.addAndGet(bytes) < BYTES_BETWEEN_CHECKS || spillers.isEmpty()) {
      return;
    }
    unchecked.set(0);
    measureIfInDoubt();
    for (long excess = excess(MOST_SHARE); excess > 0; excess = excess(MOST_SHARE)) {
      long unclaimed = excess - spilling.get();
      if (unclaimed <= 0 || !spill(unclaimed, excess(CRITICAL_SHARE) > 0)) {
        if (spilling.get() == 0 || Thread.currentThread().isInterrupted()) {
          return;
        }
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
    if (excess(BACKGROUND_SHARE) > 0) {
      background.start();
    }
  }

  /** Spills all that can be, for a call that has run out of memory. */
  public void spillAll() {
    while ((spill(SIZE, true) || spilling.get() > 0) && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    measure();
  }

  /** Collects the garbage now, which puts off the next collection that only measures. */
  public void collectGarbage() {
    var unused = usage.collect();
  }

  /** Returns what the program and the values on the heap take, as far as that is known. */
  public long heldBesideCalls() {
    return unmanaged + resident.get();
  }

  /** Returns sentences on what cannot be spilled, each after a space, for an error to end with. */
  public String obstacles() {
    return spillers.stream()
        .map(Spiller::obstacle)
        .filter(sentence -> !sentence.isEmpty())
        .distinct()
        .map(sentence -> " " + sentence)
        .collect(Collectors.joining());
  }

  long available() {
    return SIZE - unmanaged;
  }

  long residentBytes() {
    return resident.get();
  }

  long pinnedBytes() {
    return pinned.get();
  }

  private void spillAhead() {
    while (excess(BACKGROUND_SHARE) > spilling.get() && spill(BYTES_BETWEEN_CHECKS, false)) {}
  }

  /** Spills from the largest store that can. One whose disk fails matters only if none can. */
  private boolean spill(long bytes, boolean critical) {
    Map<Spiller, Long> sizes = new HashMap<>();
    spillers.forEach(spiller -> sizes.put(spiller, spiller.residentBytes()));
    List<Spiller> largestFirst = new ArrayList<>(sizes.keySet());
    largestFirst.sort(Comparator.comparing(sizes::get, Comparator.reverseOrder()));
    GooseException fault = null;
    for (Spiller spiller : largestFirst) {
      try {
        if (spiller.spill(bytes, critical)) {
          return true;
        }
      } catch (GooseException e) {
        fault = fault == null ? e : fault;
      }
    }
    if (fault != null) {
      throw fault;
    }
    return false;
  }

  /** Returns how far over a share the heap is. What it has in use caps an estimate. */
  private long excess(double share) {
    long toCome = admission.reservedBytes() + loading.get();
    long estimated = resident.get() + toCome - (long) (share * available());
    return estimated <= 0
        ? estimated
        : Math.min(estimated, HeapUsage.inUse() + toCome - (long) (share * SIZE));
  }

  /** Measures what the program holds, if that could decide whether to spill. */
  private void measureIfInDoubt() {
    long nearlyFull = (long) (CRITICAL_SHARE * SIZE) - admission.reservedBytes() - loading.get();
    boolean inDoubt =
        excess(BACKGROUND_SHARE) > 0
            ? unmanaged > SIZE / 5
            : resident.get() > MINOR_BYTES
                && HeapUsage.inUse() > nearlyFull
                && usage.outsideEden() > nearlyFull;
    if (inDoubt && usage.claimCollection()) {
      measure();
    }
  }

  private void measure() {
    long before = resident.get();
    long collections = usage.collections();
    long live = usage.collect();
    if (usage.collections() == collections) {
      return; // The JVM ignores requests to collect, so the figure includes garbage.
    }
    long working = admission.isExclusive() ? 0 : admission.reservedBytes();
    long known = Math.max(before, resident.get()) + working + loading.get();
    unmanaged = Math.max(0, live - known);
  }
}
