package dev.goose;

/** Says why a run could not give its outputs. */
public class GooseException extends RuntimeException {
  private static final long serialVersionUID = 1;

  GooseException(String message) {
    super(message);
  }

  GooseException(String message, Throwable cause) {
    super(message, cause);
  }
}
