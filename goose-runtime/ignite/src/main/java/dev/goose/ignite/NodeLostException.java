package dev.goose.ignite;

/** Says that a node left, or could not be reached, before it answered. */
final class NodeLostException extends Exception {
  private static final long serialVersionUID = 1;

  NodeLostException(Throwable cause) {
    super(cause);
  }
}
