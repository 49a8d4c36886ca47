package dev.goose.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.goose.internal.value.PrimitiveArrays;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of bytes, and the way to put numbers, text and arrays in it. */
final class ByteSink {
  private static final int MOST_BYTES = Integer.MAX_VALUE - 16;

  private ByteBuffer buffer = ByteBuffer.allocate(512).order(ByteOrder.LITTLE_ENDIAN);

  /** Adds a number that is not negative, seven bits to a byte. */
  void count(int count) {
    reserve(count < 0x80 ? 1 : 5);
    int left = count;
    for (; (left & ~0x7f) != 0; left >>>= 7) {
      buffer.put((byte) (left | 0x80));
    }
    buffer.put((byte) left);
  }

  /** Adds the lowest bytes of a number. */
  void bits(long bits, int width) {
    reserve(Long.BYTES);
    int at = buffer.position();
    buffer.putLong(at, bits).position(at + width);
  }

  /** Adds text as a byte or two for each char, so that even broken surrogates survive. */
  void text(String text) {
    int all = 0;
    for (int i = 0; i < text.length(); i++) {
      all |= text.charAt(i);
    }
    count(all <= 0xff ? 1 : 2);
    array(all <= 0xff ? text.getBytes(ISO_8859_1) : text.toCharArray());
  }

  /** Adds an array of primitives. */
  void array(Object array) {
    int length = Array.getLength(array);
    count(length);
    // With room for the last byte of a value, so that one large array is not copied again.
    reserve((long) length * PrimitiveArrays.bytesOf(array.getClass().getComponentType()) + 1);
    if (array instanceof byte[] bytes) {
      buffer.put(bytes);
    } else {
      PrimitiveArrays.write(array, 0, length, buffer);
    }
  }

  byte[] toArray() {
    return buffer.hasRemaining()
        ? Arrays.copyOf(buffer.array(), buffer.position())
        : buffer.array();
  }

  private void reserve(long bytes) {
    if (buffer.remaining() < bytes) {
      long needed = buffer.position() + bytes;
      if (needed > MOST_BYTES) {
        throw new CodecException("it is larger than 2 GB; pass it as a DataFile or a table");
      }
      int capacity = (int) Math.min(MOST_BYTES, Math.max(needed, 2L * buffer.capacity()));
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(buffer.flip());
    }
  }
}
