package dev.goose.internal.codec;

import java.util.List;

/**
 * A value as bytes for this JVM to read back. Its classes, constants, enums, files and tables are
 * not written but referred to, so they come back as themselves.
 *
 * @param referred what the bytes refer to by position
 * @param objects the value's objects, by the numbers that the bytes give them
 * @param hasHashTables whether an equal value might number its objects in another order
 */
public record Snapshot(
    Payload bytes, List<Object> referred, List<Object> objects, boolean hasHashTables) {
  private static final Codec CODEC = new Codec(Snapshot.class.getClassLoader());

  /** Chooses, for each object as it is read, between its copy and one that already exists. */
  public interface Originals {
    Object choose(int number, Object copy);
  }

  /**
   * Encodes a value.
   *
   * @param shared parts of it that are to be referred to as well
   * @throws CodecException if it holds something that cannot be copied
   */
  public static Snapshot of(Object value, List<Object> shared) {
    return Codec.guarded(() -> new Encoder(CODEC, shared).snapshot(value));
  }

  /** Reads a value back, and returns its objects by their numbers. The first is the value. */
  public static List<Object> restore(ByteSource bytes, List<Object> referred, Originals originals) {
    return Codec.guarded(() -> new Decoder(CODEC, bytes, referred, originals).restore());
  }
}
