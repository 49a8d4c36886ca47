package dev.goose.internal.cache;

/** A pass cannot go on as the cache planned it, so its request has to start again. */
public final class CacheFailedException extends RuntimeException {
  private static final long serialVersionUID = 2;

  /** Why, which decides how the request starts again. */
  public enum Kind {
    /** An entry has gone or will not decode, or a note cannot be written. */
    FAULT,
    /** A value was computed again, and is not the one that hits may have been made from. */
    VALUE_DIFFERS,
    /** A worker does not see the driver's cache folder. */
    NOT_SHARED
  }

  private final Kind kind;

  public CacheFailedException(Throwable cause) {
    // Only the text, so that this can always travel from a worker as itself.
    this(Kind.FAULT, "The cache failed: " + cause);
  }

  public CacheFailedException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
