package dev.goose.internal.store;

import dev.goose.GooseException;

/** A value could not be written out or read back. It ends the run, whichever task meets it. */
public final class SpillException extends GooseException {
  private static final long serialVersionUID = 1;

  SpillException(String message) {
    super(message);
  }

  SpillException(String message, Throwable cause) {
    super(message, cause);
  }
}
