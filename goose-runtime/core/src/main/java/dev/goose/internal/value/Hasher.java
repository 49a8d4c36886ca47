package dev.goose.internal.value;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Builds a digest. Each part is delimited, so different sequences never run together. */
public final class Hasher {
  private static final int FIRST_BUFFER_BYTES = 256;
  private static final int FULL_BUFFER_BYTES = 1 << 14;

  private final MessageDigest digest;
  private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BUFFER_BYTES);

  /** Starts a SHA-256 digest, which can name content among any number of others. */
  public Hasher() {
    this(Sha256.start());
  }

  private Hasher(MessageDigest digest) {
    this.digest = digest;
  }

  /** Starts a checksum of 64 bits, which tells two versions of one thing apart far sooner. */
  public static Hasher checksum() {
    return new Hasher(new TwoCrcs());
  }

  /** Returns the digest of some texts. */
  public static String of(String... parts) {
    Hasher hasher = new Hasher();
    for (String part : parts) {
      hasher.add(part);
    }
    return hasher.finish();
  }

  /** Returns the digest of a file's content. */
  public static String of(Path file) throws IOException {
    Hasher hasher = new Hasher();
    Files.copy(file, hasher.stream());
    return hasher.finish();
  }

  /** Adds a number. */
  public Hasher add(long number) {
    if (buffer.remaining() < Long.BYTES) {
      makeRoom();
    }
    buffer.putLong(number);
    return this;
  }

  /** Adds text char by char, since an encoding would make all broken surrogates alike. */
  public Hasher add(String text) {
    return addArray(text.toCharArray());
  }

  /** Adds an array of primitives. */
  public Hasher addArray(Object array) {
    int length = Array.getLength(array);
    int bytes = PrimitiveArrays.bytesOf(array.getClass().getComponentType());
    add(length);
    for (int from = 0; from < length; ) {
      if (buffer.remaining() < bytes) {
        makeRoom();
      }
      int count = Math.min(length - from, buffer.remaining() / bytes);
      PrimitiveArrays.write(array, from, count, buffer);
      from += count;
    }
    return this;
  }

  /** Returns a stream into the digest, for content that delimits itself or comes last. */
  public OutputStream stream() {
    flush();
    return new DigestOutputStream(OutputStream.nullOutputStream(), digest);
  }

  /** Returns the digest in hexadecimal. */
  public String finish() {
    flush();
    return HexFormat.of().formatHex(digest.digest());
  }

  private void makeRoom() {
    flush();
    if (buffer.capacity() < FULL_BUFFER_BYTES) {
      buffer = ByteBuffer.allocate(4 * buffer.capacity());
    }
  }

  private void flush() {
    digest.update(buffer.array(), 0, buffer.position());
    buffer.clear();
  }

  private static final class Sha256 {
    /** Copying a digest takes a fraction of the time of finding its provider again. */
    private static final MessageDigest EMPTY;

    static {
      try {
        EMPTY = MessageDigest.getInstance("SHA-256");
      } catch (NoSuchAlgorithmException e) {
        throw new LinkageError("Every JDK has SHA-256", e);
      }
    }

    static MessageDigest start() {
      try {
        return (MessageDigest) EMPTY.clone();
      } catch (CloneNotSupportedException e) {
        throw new LinkageError("The JDK's SHA-256 can be copied", e);
      }
    }
  }

  /** Two CRCs of different polynomials, both of which processors compute in hardware. */
  private static final class TwoCrcs extends MessageDigest {
    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();

    TwoCrcs() {
      super("CRC32 and CRC32C");
    }

    @Override
    protected void engineUpdate(byte input) {
      engineUpdate(new byte[] {input}, 0, 1);
    }

    @Override
    protected void engineUpdate(byte[] input, int offset, int length) {
      first.update(input, offset, length);
      second.update(input, offset, length);
    }

    @Override
    protected byte[] engineDigest() {
      long both = first.getValue() << Integer.SIZE | second.getValue();
      return ByteBuffer.allocate(Long.BYTES).putLong(both).array();
    }

    @Override
    protected void engineReset() {
      first.reset();
      second.reset();
    }
  }
}
