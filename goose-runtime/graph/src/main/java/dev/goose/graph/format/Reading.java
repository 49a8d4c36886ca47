package dev.goose.graph.format;

import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** How a node reads one input, as the attributes of a dump or of a run's diagram say. */
record Reading(Map<String, String> attributes) {
  static Reading of(Node node, int input) {
    // A job's inputs are only what crosses its boundary. Its members say how they read them.
    return new Reading(
        node instanceof Graph graph && graph.kind() == Graph.Kind.FUSED
            ? Map.of()
            : node.inputs().get(input).attributes());
  }

  boolean isCondition() {
    return reads().equals("when") || reads().equals("unless");
  }

  /** Returns the name of the value whose key before it reads, if it does. */
  Optional<String> carried() {
    return Optional.ofNullable(attributes.get("previous"));
  }

  /** Returns the reading in words, around the name of its source. */
  String of(String source) {
    if (carried().isPresent()) {
      return previous(carried().get()) + " (first " + source + ")";
    }
    return words(optional(), isCondition() ? reads() : "", source, along());
  }

  /** Returns the label of the arrow from its source, which is empty for most. */
  String label() {
    return carried().isPresent() ? "first" : of("");
  }

  /** Returns the words for the key before, around the name of the carried value. */
  String previous(String carried) {
    return words(optional(), "previous", carried, along());
  }

  private String reads() {
    return attributes.getOrDefault("reads", "");
  }

  private String optional() {
    return "true".equals(attributes.get("optional")) ? "optional" : "";
  }

  private String along() {
    String axes = attributes.get("along");
    return axes == null ? "" : "along " + axes.replace(",", " x ");
  }

  private static String words(String... parts) {
    StringJoiner words = new StringJoiner(" ");
    for (String part : parts) {
      if (!part.isEmpty()) {
        words.add(part);
      }
    }
    return words.toString();
  }
}
