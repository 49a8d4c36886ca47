package dev.goose.cache;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Builds a SHA-256 digest. Each part is delimited, so different sequences never run together. */
final class Hasher {
  private final MessageDigest sha;

  Hasher() {
    try {
      sha = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  static String of(String... parts) {
    Hasher hasher = new Hasher();
    for (String part : parts) {
      hasher.add(part);
    }
    return hasher.finish();
  }

  Hasher add(long number) {
    sha.update(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    return this;
  }

  /** Adds text char by char, since an encoding would make all broken surrogates alike. */
  Hasher add(String text) {
    ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + Character.BYTES * text.length());
    bytes.putInt(text.length()).asCharBuffer().put(text);
    sha.update(bytes.array());
    return this;
  }

  /** Returns a stream into the digest, for content that delimits itself or comes last. */
  OutputStream stream() {
    return new DigestOutputStream(OutputStream.nullOutputStream(), sha);
  }

  String finish() {
    return HexFormat.of().formatHex(sha.digest());
  }
}
