package dev.goose.spi;

/** Says that a node has gone for good, with all that it held, before it answered a request. */
public final class NodeLostException extends Exception {
  private static final long serialVersionUID = 1;

  /** Takes the address of the node. */
  public NodeLostException(String address) {
    super("The node at " + address + " has gone");
  }
}
