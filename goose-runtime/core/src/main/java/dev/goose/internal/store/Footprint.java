package dev.goose.internal.store;

import dev.goose.internal.memory.Heap;
import dev.goose.internal.memory.HeapUsage;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Sizes;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.PrimitiveArrays;
import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that a value takes, leaving out the large parts that it shares with others of
 * its kind. Those are counted once, and are not freed by spilling it.
 */
final class Footprint extends Sizes {
  /** A value or a part that is smaller than this needs no bookkeeping. */
  static final int LEAST_BYTES = 1_000;

  /** How many steps from the value itself a shared part is looked for. */
  private static final int SHARED_DEPTH = 4;

  private static final int TEXT_BYTES = 40;
  private static final int REFERENCE_BYTES = 5;
  private static final int ENTRY_BYTES = 40;

  /** What the sample gave. */
  final long sampledBytes;

  /** That, with what samples of its kind have been found to miss. */
  final long bytes;

  final List<Object> shared = new ArrayList<>(0);

  private final ValueKind kind;

  /** The objects whose parts the sample did not reach. */
  private final List<Object> unopened = new ArrayList<>(0);

  private final List<Object> counted = new ArrayList<>(2);

  Footprint(Object value, ValueKind kind) {
    super(false);
    this.kind = kind;
    double estimate = estimate(value);
    // One that goes deeper than the sample may be of any size, so it must be possible to spill it.
    sampledBytes = Math.max((long) estimate, unopened.isEmpty() ? 0 : LEAST_BYTES);
    long visits = unopened.isEmpty() ? 0 : kind.visitsForDeepValue();
    if (visits > 0) {
      measureUnopened(visits);
    }
    bytes =
        Math.min(
            Heap.SIZE,
            sampledBytes < LEAST_BYTES ? sampledBytes : sampledBytes + kind.missedBytes());
    counted.forEach(kind::rememberPart);
    shared.forEach(kind::rememberPart); // Last, so that none of its own parts displaces them.
  }

  /** Returns whether it is plain at a glance that a value is too small to matter. */
  static boolean isTiny(Object value) {
    if (value instanceof String text) {
      return text.length() < LEAST_BYTES;
    }
    Class<?> element = value.getClass().getComponentType();
    return (element != null && element.isPrimitive())
        ? contentBytes(value) < LEAST_BYTES
        : value instanceof Double || value instanceof Long || value instanceof Integer;
  }

  /** Returns whether an object can be part of what a value takes. */
  static boolean mayCount(Object part) {
    return !(part instanceof Deferred || part instanceof Enum);
  }

  @Override
  protected double size(@Nullable Object value, int depth) {
    if (value == null || !mayCount(value) || isCounted(value)) {
      return 0;
    }
    if ((depth == 0 || !hasVisitsLeft()) && !ClassShape.of(value).flat() && !isTiny(value)) {
      unopened.add(value);
    }
    boolean nearTop = DEPTH - depth <= SHARED_DEPTH;
    if (nearTop && !isTiny(value) && kind.hasPart(value)) {
      counted.add(value);
      shared.add(value);
      return 0;
    }
    double size = super.size(value, depth) + overhead(value, depth);
    if (nearTop && size >= LEAST_BYTES) {
      counted.add(value);
    }
    return size;
  }

  /** A part that all the elements share is counted with the first, and is not multiplied. */
  @Override
  protected double extrapolate(double first, double others, int taken, int count) {
    return taken == 1 ? first * count : first + others / (taken - 1) * (count - 1);
  }

  private static long contentBytes(Object primitives) {
    return (long) Array.getLength(primitives)
        * PrimitiveArrays.bytesOf(primitives.getClass().getComponentType());
  }

  private void measureUnopened(long visits) {
    try {
      kind.noteSize(sampledBytes, sampledBytes + LinkedObjects.bytesFrom(unopened, visits));
    } catch (RuntimeException e) {
      // A live view of something else may throw, which must not fail its task.
    }
  }

  private boolean isCounted(Object value) {
    for (int i = 0; i < counted.size(); i++) {
      if (counted.get(i) == value) {
        return true;
      }
    }
    return false;
  }

  /** Returns what a value takes beyond its content. */
  private double overhead(Object value, int depth) {
    Class<?> type = value.getClass();
    if (value instanceof String) {
      return TEXT_BYTES;
    } else if (type.isArray()) {
      return value instanceof Object[] array
          ? 4.0 * array.length
          : (double) (HeapUsage.ofArray(contentBytes(value)) - contentBytes(value));
    } else if (value instanceof Buffer buffer) {
      return buffer.isDirect() ? -super.size(value, depth) : 0;
    }
    ClassShape shape = ClassShape.of(value);
    if (shape.container() && value instanceof Collection<?> elements) {
      return (double) elements.size()
          * (value instanceof RandomAccess ? REFERENCE_BYTES : ENTRY_BYTES);
    } else if (shape.container() && value instanceof Map<?, ?> map) {
      return (double) map.size() * ENTRY_BYTES;
    } else if (!ClassShape.isJdk(type)) {
      // With compressed references, a header and each reference take four bytes less.
      return -4.0 * (1 + shape.fields().size()) + 2;
    }
    // A stream of java.io cannot be spilled, but may hold a large buffer, which must be counted.
    boolean hidesOthers =
        (shape.opaque() || ClassShape.isTiedToJvm(type))
            && !type.getPackageName().equals("java.io");
    return shape.container() || hidesOthers || depth == 0 ? 0 : hiddenBytes(value, depth);
  }

  /** Returns what one of the JDK's objects, such as a bit set or an image, has in its fields. */
  private double hiddenBytes(Object value, int depth) {
    if (value instanceof Class || value instanceof Path || !hasVisitsLeft()) {
      return 0;
    }
    double size = 0;
    for (Field field : ClassShape.jdkFields(value.getClass())) {
      size +=
          4
              + (field.getType().isPrimitive()
                  ? 0
                  : size(PrivateAccess.read(field, value), depth - 1));
    }
    return size;
  }
}
