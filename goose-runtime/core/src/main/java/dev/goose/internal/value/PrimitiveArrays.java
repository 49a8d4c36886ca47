package dev.goose.internal.value;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies arrays of any primitive type to and from bytes, in bulk. */
public final class PrimitiveArrays {
  private PrimitiveArrays() {}

  /** Returns how many bytes one value of a primitive type takes. */
  public static int bytesOf(Class<?> primitive) {
    if (primitive == double.class || primitive == long.class) {
      return 8;
    } else if (primitive == int.class || primitive == float.class) {
      return 4;
    }
    return primitive == char.class || primitive == short.class ? 2 : 1;
  }

  /** Puts some of an array's elements in a buffer that has room for them. */
  public static void write(Object array, int from, int count, ByteBuffer out) {
    ByteBuffer part = take(out, array, count);
    if (array instanceof double[] doubles) {
      part.asDoubleBuffer().put(doubles, from, count);
    } else if (array instanceof long[] longs) {
      part.asLongBuffer().put(longs, from, count);
    } else if (array instanceof int[] ints) {
      part.asIntBuffer().put(ints, from, count);
    } else if (array instanceof float[] floats) {
      part.asFloatBuffer().put(floats, from, count);
    } else if (array instanceof char[] chars) {
      part.asCharBuffer().put(chars, from, count);
    } else if (array instanceof short[] shorts) {
      part.asShortBuffer().put(shorts, from, count);
    } else if (array instanceof byte[] bytes) {
      part.put(bytes, from, count);
    } else {
      for (int i = from; i < from + count; i++) {
        part.put((byte) (((boolean[]) array)[i] ? 1 : 0));
      }
    }
  }

  /** Fills some of an array's elements from a buffer. */
  public static void read(ByteBuffer in, Object array, int from, int count) {
    ByteBuffer part = take(in, array, count);
    if (array instanceof double[] doubles) {
      part.asDoubleBuffer().get(doubles, from, count);
    } else if (array instanceof long[] longs) {
      part.asLongBuffer().get(longs, from, count);
    } else if (array instanceof int[] ints) {
      part.asIntBuffer().get(ints, from, count);
    } else if (array instanceof float[] floats) {
      part.asFloatBuffer().get(floats, from, count);
    } else if (array instanceof char[] chars) {
      part.asCharBuffer().get(chars, from, count);
    } else if (array instanceof short[] shorts) {
      part.asShortBuffer().get(shorts, from, count);
    } else if (array instanceof byte[] bytes) {
      part.get(bytes, from, count);
    } else {
      for (int i = from; i < from + count; i++) {
        ((boolean[]) array)[i] = part.get() != 0;
      }
    }
  }

  /** Returns the bits of one element. */
  static long bits(Object array, int index) {
    if (array instanceof double[] doubles) {
      return Double.doubleToRawLongBits(doubles[index]);
    } else if (array instanceof long[] longs) {
      return longs[index];
    } else if (array instanceof int[] ints) {
      return ints[index];
    } else if (array instanceof float[] floats) {
      return Float.floatToRawIntBits(floats[index]);
    } else if (array instanceof byte[] bytes) {
      return bytes[index];
    } else if (array instanceof boolean[] flags) {
      return flags[index] ? 1 : 0;
    }
    return array instanceof char[] chars ? chars[index] : ((short[]) array)[index];
  }

  /** Moves a buffer past the room for some elements, and returns that room. */
  private static ByteBuffer take(ByteBuffer buffer, Object array, int count) {
    int bytes = count * bytesOf(array.getClass().getComponentType());
    ByteBuffer part = buffer.slice(buffer.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
    buffer.position(buffer.position() + bytes);
    return part;
  }
}
