package dev.goose.cache;

/** Says why something has no fingerprint, which makes a miss of all that depends on it. */
final class UnsureException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnsureException(String reason) {
    super(reason, null, false, false);
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
