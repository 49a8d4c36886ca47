package dev.goose.graph;

import java.util.Map;

/**
 * One input or output of a node. Edges refer to it by its position among the node's endpoints.
 *
 * @param attributes notes that optimisers carry along unread, such as the Java type
 */
public record Endpoint(String name, Map<String, String> attributes) {
  /** Copies the attributes, sorted by name. */
  public Endpoint {
    attributes = Node.sorted(attributes);
  }

  /** Returns an endpoint without attributes. */
  public static Endpoint named(String name) {
    return new Endpoint(name, Map.of());
  }
}
