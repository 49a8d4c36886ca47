package dev.goose.internal.code;

/**
 * Says why something has no fingerprint, so that everything which depends on it misses the cache.
 */
public final class UnsureException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UnsureException(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
