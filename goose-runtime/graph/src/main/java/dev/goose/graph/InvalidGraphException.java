package dev.goose.graph;

/** Says what is wrong with a graph, and where. */
public class InvalidGraphException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public InvalidGraphException(String message) {
    super(message);
  }

  public InvalidGraphException(String message, Throwable cause) {
    super(message, cause);
  }
}
