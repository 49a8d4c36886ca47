package dev.goose.internal.codec;

import dev.goose.internal.value.PrimitiveArrays;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The bytes of an encoded value. The value's own large arrays stand for their bytes, so encoding it
 * takes little room beside it. They must not change while this is in use.
 */
public final class Payload {
  /** How much is copied at a time, which is little enough to stay in a core's cache. */
  static final int BUFFER_BYTES = 1 << 17;

  /** Some elements of an array of primitives, and where in the payload their bytes start. */
  record Part(long start, Object array, int from, int count) {
    int width() {
      return PrimitiveArrays.bytesOf(array.getClass().getComponentType());
    }

    long end() {
      return start + (long) count * width();
    }
  }

  private final List<Part> parts;

  Payload(List<Part> parts) {
    this.parts = parts;
  }

  public static Payload of(byte[] bytes) {
    return new Payload(List.of(new Part(0, bytes, 0, bytes.length)));
  }

  public long length() {
    return parts.get(parts.size() - 1).end();
  }

  /** Returns all the bytes in one array. */
  public byte[] toArray() {
    if (length() > Integer.MAX_VALUE - 16) {
      throw new CodecException("it is larger than 2 GB; pass it as a DataFile or a table");
    }
    return slice(0, (int) length());
  }

  /** Returns some of the bytes. */
  public byte[] slice(long offset, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    read(offset, bytes);
    return bytes.array();
  }

  public void writeTo(OutputStream out) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, length()));
    for (long offset = 0; offset < length(); offset += buffer.position()) {
      read(offset, buffer.clear());
      out.write(buffer.array(), 0, buffer.position());
    }
  }

  /** Fills a buffer from an offset, as far as there are bytes. */
  public void read(long offset, ByteBuffer into) {
    long at = offset;
    for (int index = partAt(offset); index < parts.size() && into.hasRemaining(); ) {
      Part part = parts.get(index);
      at += copy(part, at - part.start(), into);
      index += at == part.end() ? 1 : 0;
    }
  }

  /** Copies whole elements if it can, and else a piece of one. Returns how many bytes it copied. */
  private static int copy(Part part, long offset, ByteBuffer into) {
    int width = part.width();
    int element = (int) (offset / width);
    int skipped = (int) (offset % width);
    if (skipped == 0 && into.remaining() >= width) {
      int count = Math.min(part.count() - element, into.remaining() / width);
      PrimitiveArrays.write(part.array(), part.from() + element, count, into);
      return count * width;
    }
    ByteBuffer one = ByteBuffer.allocate(width);
    PrimitiveArrays.write(part.array(), part.from() + element, 1, one);
    int length = Math.min(width - skipped, into.remaining());
    into.put(one.array(), skipped, length);
    return length;
  }

  private int partAt(long offset) {
    Part wanted = new Part(offset, this, 0, 0);
    int found = Collections.binarySearch(parts, wanted, Comparator.comparingLong(Part::start));
    return found >= 0 ? found : -found - 2;
  }
}
