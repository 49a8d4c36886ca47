package dev.goose.internal.store;

import dev.goose.internal.memory.Heap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the values of one port have in common in a pass. Thread-safe. */
public final class ValueKind {
  /** The rank of a use that is not in sight, such as the caller's. */
  public static final long LAST = Long.MAX_VALUE;

  private static final int PARTS_REMEMBERED = 256;

  /** Visiting this many objects takes a few milliseconds. */
  private static final double FIRST_VISITS = 100_000;

  /** Each visit takes some tens of bytes while the value is measured. */
  private static final double MOST_VISITS = Heap.SIZE / 512.0;

  /**
   * Describes a value before it leaves the heap, for someone who would otherwise load it again. It
   * must load no other value, since that could wait for this one to be spilled.
   */
  public interface Summariser {
    @Nullable Object summarise(Object value, @Nullable Origin origin);
  }

  final String name;
  final @Nullable Summariser summariser;
  private final Supplier<long[]> findUses;
  private volatile long @Nullable [] uses;

  /** What a sample of one of its values tends to miss. Threads that race only lose an update. */
  private volatile long missedBytes;

  private final AtomicLong deepValues = new AtomicLong();

  /** The identity hashes of large parts of recent values. Threads that race only miss one. */
  private final int[] recentParts = new int[PARTS_REMEMBERED];

  /**
   * Describes some values.
   *
   * @param uses gives the rank of each read that a value has, in order; a higher one comes later
   */
  public ValueKind(String name, Supplier<long[]> uses, @Nullable Summariser summariser) {
    this.name = name;
    this.summariser = summariser;
    findUses = uses;
  }

  /** Describes values that are to be read next, such as those fetched for a job. */
  public static ValueKind neededSoon(String name) {
    return new ValueKind(name, () -> new long[] {0}, null);
  }

  /** Returns the rank of a value's next use, once it has been read so many times. */
  long nextUse(int reads) {
    long[] known = uses;
    if (known == null) {
      known = findUses.get();
      uses = known;
    }
    return known[Math.min(reads, known.length - 1)];
  }

  long missedBytes() {
    return missedBytes;
  }

  /**
   * Counts a value whose end a sample did not reach, and returns how many of its objects to visit.
   * Only the first, second, fourth and so on are measured, each more thoroughly than the last.
   */
  long visitsForDeepValue() {
    long nth = deepValues.incrementAndGet();
    return Long.bitCount(nth) == 1 ? (long) Math.min(FIRST_VISITS * nth * nth, MOST_VISITS) : 0;
  }

  /**
   * Learns a value's size from measuring or spilling it. A sample misses a long chain, or one large
   * entry.
   */
  void noteSize(long sampled, long seen) {
    long before = missedBytes;
    long missed = seen > 2 * sampled ? seen - sampled : 0;
    missedBytes = before == 0 ? missed : (before + missed) / 2;
  }

  void rememberPart(Object part) {
    int hash = System.identityHashCode(part);
    recentParts[hash % PARTS_REMEMBERED] = hash;
  }

  /** Returns whether an earlier value had the same object, as when every key's holds one model. */
  boolean hasPart(Object part) {
    int hash = System.identityHashCode(part);
    return recentParts[hash % PARTS_REMEMBERED] == hash;
  }
}
