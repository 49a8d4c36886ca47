package dev.goose.internal.codec;

/** Says why a value cannot be written as bytes or read back. */
public final class CodecException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CodecException(String message) {
    super(message);
  }

  CodecException(String message, Throwable cause) {
    super(message, cause);
  }
}
