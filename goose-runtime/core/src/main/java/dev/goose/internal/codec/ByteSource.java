package dev.goose.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.goose.internal.value.PrimitiveArrays;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads what a {@link ByteSink} wrote. */
final class ByteSource {
  private final ByteBuffer buffer;

  ByteSource(byte[] bytes) {
    buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  int count() {
    int count = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = buffer.get();
      count |= (next & 0x7f) << shift;
      if (next >= 0) {
        return count;
      }
    }
  }

  /** Reads a count of things that each take at least a byte. */
  int length() {
    int length = count();
    if (length < 0 || length > buffer.remaining()) {
      throw new CodecException("its bytes end too soon");
    }
    return length;
  }

  long bits(int width) {
    return switch (width) {
      case Long.BYTES -> buffer.getLong();
      case Integer.BYTES -> buffer.getInt();
      case Short.BYTES -> buffer.getShort();
      default -> buffer.get();
    };
  }

  String text() {
    if (count() == 2) {
      return new String((char[]) array(char.class));
    }
    int length = length();
    int start = buffer.position();
    buffer.position(start + length);
    return new String(buffer.array(), start, length, ISO_8859_1);
  }

  Object array(Class<?> primitive) {
    Object array = Array.newInstance(primitive, length());
    PrimitiveArrays.read(buffer, array);
    return array;
  }
}
