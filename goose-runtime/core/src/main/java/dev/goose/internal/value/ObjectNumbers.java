package dev.goose.internal.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Numbers objects by identity, in the order in which they are added. For millions it is several
 * times quicker than an {@code IdentityHashMap}: it boxes nothing, grows without touching the
 * objects, and stores references only in sequence, which is what the collector finds cheap.
 */
public final class ObjectNumbers {
  private static final int BLOCK_BITS = 12;
  private static final int BLOCK = 1 << BLOCK_BITS;

  /** A hash code in the high half and one more than a number in the low half, or zero. */
  private long[] slots = new long[16];

  private final List<Object[]> blocks = new ArrayList<>(1);
  private Object[] last = new Object[8];
  private int size;
  private int listed;

  /** One more than the number of the latest string with each few bits of hash code. */
  private int[] recent = {};

  /** Returns an object's number, or gives it the next one and returns -1. */
  public int addIfAbsent(Object object) {
    int hash = System.identityHashCode(object) * 0x9E3779B9;
    int at = slotOf(hash, slots);
    for (long slot = slots[at]; slot != 0; slot = slots[at]) {
      if ((int) (slot >>> Integer.SIZE) == hash && get((int) slot - 1) == object) {
        return (int) slot - 1;
      }
      at = (at + 1) & (slots.length - 1);
    }
    append(object);
    slots[at] = (long) hash << Integer.SIZE | size;
    if (2 * ++listed > slots.length) {
      grow();
    }
    return -1;
  }

  /**
   * As {@link #addIfAbsent}, but past the first few thousand objects it finds only recent strings.
   */
  @SuppressWarnings("ReferenceEquality")
  public int addUnlessRecent(String text) {
    if (size < BLOCK) {
      return addIfAbsent(text);
    } else if (recent.length == 0) {
      recent = new int[BLOCK];
    }
    int at = text.hashCode() & (BLOCK - 1);
    if (recent[at] > 0 && get(recent[at] - 1) == text) {
      return recent[at] - 1;
    }
    append(text);
    recent[at] = size;
    return -1;
  }

  /** Returns how many objects have numbers. */
  public int size() {
    return size;
  }

  /** Returns the objects, in the order of their numbers. */
  public List<Object> asList() {
    return IntStream.range(0, size).mapToObj(this::get).toList();
  }

  private Object get(int number) {
    int block = number >>> BLOCK_BITS;
    return (block == blocks.size() ? last : blocks.get(block))[number & (BLOCK - 1)];
  }

  private void append(Object object) {
    int at = size++ & (BLOCK - 1);
    if (at == last.length) {
      last = Arrays.copyOf(last, 2 * at);
    }
    last[at] = object;
    if (at == BLOCK - 1) {
      blocks.add(last);
      last = new Object[BLOCK];
    }
  }

  /** Slots are in the order of their hash codes' high bits, so this writes in sequence too. */
  private void grow() {
    long[] larger = new long[2 * slots.length];
    for (long slot : slots) {
      if (slot != 0) {
        int at = slotOf((int) (slot >>> Integer.SIZE), larger);
        while (larger[at] != 0) {
          at = (at + 1) & (larger.length - 1);
        }
        larger[at] = slot;
      }
    }
    slots = larger;
  }

  private static int slotOf(int hash, long[] table) {
    return hash >>> (Integer.numberOfLeadingZeros(table.length) + 1);
  }
}
