package dev.goose.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.goose.internal.value.PrimitiveArrays;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Builds a {@link Payload} of numbers, text and arrays. */
final class ByteSink {
  /** An array of this many bytes is referred to rather than copied. */
  private static final int LARGE_ARRAY_BYTES = 1024;

  private final List<Payload.Part> parts = new ArrayList<>(1);
  private ByteBuffer buffer = ByteBuffer.allocate(512).order(ByteOrder.LITTLE_ENDIAN);

  /** How much of the buffer is among the parts. */
  private int added;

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
    long bytes = (long) length * PrimitiveArrays.bytesOf(array.getClass().getComponentType());
    if (bytes >= LARGE_ARRAY_BYTES) {
      addBuffered();
      add(array, 0, length);
      return;
    }
    reserve((int) bytes);
    if (array instanceof byte[] few) {
      buffer.put(few);
    } else {
      PrimitiveArrays.write(array, 0, length, buffer);
    }
  }

  Payload finish() {
    addBuffered();
    return new Payload(parts);
  }

  private void reserve(int bytes) {
    if (buffer.remaining() < bytes) {
      addBuffered();
      int capacity = Math.min(Payload.BUFFER_BYTES, 4 * buffer.capacity());
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
      added = 0;
    }
  }

  private void addBuffered() {
    if (buffer.position() > added) {
      add(buffer.array(), added, buffer.position() - added);
      added = buffer.position();
    }
  }

  private void add(Object array, int from, int count) {
    long start = parts.isEmpty() ? 0 : parts.get(parts.size() - 1).end();
    parts.add(new Payload.Part(start, array, from, count));
  }
}
