package dev.goose.cache;

/** An entry that was sound when its pass was planned has since gone, or will not decode. */
public final class UnreadableEntryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnreadableEntryException(Throwable cause) {
    // Only the text, so that this can always travel from a worker as itself.
    super("A cached result could not be read: " + cause);
  }
}
