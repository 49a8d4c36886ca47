package dev.goose.internal.storage;

import dev.goose.annotations.DataFile;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.PrivateAccess;
import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the bytes of a value in a few microseconds, however large it is, by measuring a sample
 * of each collection. A path counts as the file that it names.
 */
public class Sizes {
  private static final int VISITS = 256;
  protected static final int DEPTH = 12;
  private static final int SAMPLE = 8;
  private static final Map<Class<?>, Integer> ELEMENT_BYTES =
      Map.of(
          byte.class, 1,
          boolean.class, 1,
          char.class, 2,
          short.class, 2,
          int.class, 4,
          float.class, 4,
          long.class, 8,
          double.class, 8);

  private final boolean countsFiles;
  private int visitsLeft = VISITS;

  protected Sizes(boolean countsFiles) {
    this.countsFiles = countsFiles;
  }

  /** Returns the estimate, or NaN if the value is deferred or cannot be measured. */
  public static double of(@Nullable Object value) {
    return new Sizes(true).estimate(value);
  }

  /** As {@link #of}, leaving out the files that paths name. */
  public static double inHeap(@Nullable Object value) {
    return new Sizes(false).estimate(value);
  }

  protected final double estimate(@Nullable Object value) {
    try {
      return size(value, DEPTH);
    } catch (RuntimeException e) {
      return Double.NaN; // A live view of something else may throw, which must not fail its task.
    }
  }

  /** Returns the size of a part, of which so many levels may still be looked into. */
  protected double size(@Nullable Object value, int depth) {
    visitsLeft--;
    if (value == null) {
      return 0;
    } else if (value instanceof String text) {
      return text.length();
    } else if (value instanceof Deferred) {
      return Double.NaN;
    } else if (value instanceof DataFile file) {
      return size(file.path(), depth);
    } else if (value instanceof Path path) {
      return path.getFileSystem().equals(FileSystems.getDefault()) ? size(path.toFile(), depth) : 0;
    } else if (value instanceof File file) {
      return countsFiles ? (double) file.length() : 0;
    } else if (value instanceof Buffer buffer) {
      return buffer.capacity() * (buffer instanceof ByteBuffer ? 1.0 : Double.BYTES);
    }
    Class<?> element = value.getClass().getComponentType();
    if (element != null && element.isPrimitive()) {
      return (double) Array.getLength(value) * ELEMENT_BYTES.getOrDefault(element, 0);
    }
    ClassShape anatomy = ClassShape.of(value);
    double bytes = anatomy.shallowBytes();
    // Once its budget of visits is spent, it follows one element of each collection, up to a
    // further limit.
    if (depth > 0 && hasVisitsLeft()) {
      for (Collection<?> elements : anatomy.elements(value)) {
        bytes += sampled(elements, depth - 1);
      }
      for (Field field : anatomy.fields()) {
        bytes += size(PrivateAccess.read(field, value), depth - 1);
      }
    }
    return bytes;
  }

  protected final boolean hasVisitsLeft() {
    return visitsLeft > -VISITS;
  }

  /** Returns the size of all a collection's elements, from those of the few that were taken. */
  protected double extrapolate(double first, double others, int taken, int count) {
    return (first + others) / taken * count;
  }

  private double sampled(Collection<?> elements, int depth) {
    int count = elements.size();
    int wanted = Math.min(count, SAMPLE);
    Iterator<?> inOrder = elements.iterator();
    double first = 0;
    double others = 0;
    int taken = 0;
    for (; taken < wanted && (taken == 0 || visitsLeft > 0) && inOrder.hasNext(); taken++) {
      Object element =
          elements instanceof List<?> list && elements instanceof RandomAccess
              ? list.get((int) ((long) taken * count / wanted))
              : inOrder.next();
      double bytes = size(element, depth);
      first = taken == 0 ? bytes : first;
      others += taken == 0 ? 0 : bytes;
    }
    return taken == 0 ? 0 : extrapolate(first, others, taken, count);
  }
}
