package dev.goose.history;

/**
 * A store could not be used. The message names the store and the cause, and never holds a password;
 * a driver's own exception might, so it is not attached.
 */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1;

  StoreException(String message) {
    super(message);
  }
}
