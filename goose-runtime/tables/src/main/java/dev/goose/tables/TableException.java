package dev.goose.tables;

/** A table could not be read, computed or written. The message gives the place and the cause. */
public final class TableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes one with no cause. */
  public TableException(String message) {
    super(message);
  }

  /** Makes one with a cause. */
  public TableException(String message, Throwable cause) {
    super(message, cause);
  }
}
