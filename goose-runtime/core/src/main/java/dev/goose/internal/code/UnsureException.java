package dev.goose.internal.code;

/** Says why something has no fingerprint, which makes a miss of all that depends on it. */
public final class UnsureException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UnsureException(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
