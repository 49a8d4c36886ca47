package dev.goose.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.goose.internal.value.PrimitiveArrays;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads what a {@link ByteSink} wrote, a buffer at a time. */
public final class ByteSource {
  /** Where the bytes are, such as a file or another node. */
  public interface Reader {
    /**
     * Puts in a buffer some of the bytes from an offset on. It is asked again if that is too few.
     */
    void read(long offset, ByteBuffer into) throws IOException;
  }

  private final Reader reader;
  private final long length;
  private final ByteBuffer buffer;
  private long offset;

  /** Reads some bytes, and throws {@link UncheckedIOException} if they cannot be had. */
  public ByteSource(Reader reader, long length) {
    this.reader = reader;
    this.length = length;
    int capacity = (int) Math.max(Long.BYTES, Math.min(length, Payload.BUFFER_BYTES));
    buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).flip();
  }

  ByteSource(byte[] bytes) {
    reader = (unusedOffset, unusedBuffer) -> {};
    length = bytes.length;
    offset = length;
    buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public ByteSource(Payload payload) {
    this(payload::read, payload.length());
  }

  int count() {
    int count = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = having(1).get();
      count |= (next & 0x7f) << shift;
      if (next >= 0) {
        return count;
      }
    }
  }

  /** Reads a count of things that each take at least a byte. */
  int length() {
    int count = count();
    if (count < 0 || count > left()) {
      throw endsTooSoon();
    }
    return count;
  }

  long bits(int width) {
    having(width);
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
    int count = length();
    if (count > buffer.remaining()) {
      return new String((byte[]) array(byte.class, count), ISO_8859_1);
    }
    int start = buffer.position();
    buffer.position(start + count);
    return new String(buffer.array(), start, count, ISO_8859_1);
  }

  Object array(Class<?> primitive) {
    return array(primitive, length());
  }

  private Object array(Class<?> primitive, int count) {
    Object array = Array.newInstance(primitive, count);
    int width = PrimitiveArrays.bytesOf(primitive);
    for (int from = 0; from < count; ) {
      int some = Math.min(count - from, having(width).remaining() / width);
      PrimitiveArrays.read(buffer, array, from, some);
      from += some;
    }
    return array;
  }

  private long left() {
    return length - offset + buffer.remaining();
  }

  /** Returns the buffer, once it has a few bytes. */
  private ByteBuffer having(int bytes) {
    while (buffer.remaining() < bytes) {
      if (left() < bytes) {
        throw endsTooSoon();
      }
      int kept = buffer.compact().position();
      buffer.limit((int) Math.min(buffer.capacity(), kept + length - offset));
      try {
        reader.read(offset, buffer);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      offset += buffer.flip().remaining() - kept;
    }
    return buffer;
  }

  private static CodecException endsTooSoon() {
    return new CodecException("its bytes end too soon");
  }
}
