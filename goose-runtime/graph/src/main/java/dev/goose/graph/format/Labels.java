package dev.goose.graph.format;

import dev.goose.graph.Cost;
import dev.goose.graph.Cost.Dimension;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.internal.graph.format.Quantities;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** The words that text and diagrams show for the parts of a graph. */
final class Labels {
  private Labels() {}

  /** Returns a node's id, with whether it is fused and what it is mapped over. */
  static String title(Node node) {
    boolean fused = node instanceof Graph graph && graph.kind() == Graph.Kind.FUSED;
    String axes = node.axes().isEmpty() ? "" : " for each of " + String.join(" x ", node.axes());
    return visible((fused ? "fused " : "") + node.id() + axes);
  }

  /** Returns whether a node loops or waits, and then its known cost, or an empty string. */
  static String notes(Node node) {
    StringJoiner notes = new StringJoiner(", ");
    String until = node.attributes().get("until");
    String limit = node.attributes().get("limit");
    if (until != null && limit != null) {
      notes.add(visible("loops until %s, limit %s".formatted(until, limit)));
    }
    if (node.needs().cpus() == 0 && !(node instanceof Graph)) {
      notes.add("waits");
    }
    String cost = amounts(node.cost());
    return (cost.isEmpty() ? notes : notes.add(cost)).toString();
  }

  /** Returns the known amounts of a cost, or an empty string if there are none. */
  static String amounts(Cost cost) {
    StringJoiner amounts = new StringJoiner(", ");
    for (Dimension dimension : Dimension.values()) {
      cost.get(dimension).ifPresent(amount -> amounts.add(amount(dimension, amount)));
    }
    return amounts.toString();
  }

  /** Spells out the characters that would break a line, steer a terminal or reorder text. */
  static String visible(String name) {
    return escape(name, Labels::isHidden, c -> "\\u%04x".formatted(c));
  }

  private static boolean isHidden(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      default -> false;
    };
  }

  /** Returns text with some of its code points spelt another way. */
  static String escape(String text, IntPredicate special, IntFunction<String> spelling) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int c = text.codePointAt(at);
      if (special.test(c)) {
        escaped.append(spelling.apply(c));
      } else {
        escaped.appendCodePoint(c);
      }
    }
    return escaped.toString();
  }

  private static String amount(Dimension dimension, double amount) {
    return switch (dimension) {
      case TIME -> Quantities.formatSeconds(amount);
      case CPU -> Quantities.formatSeconds(amount) + " CPU";
      case GPU -> Quantities.formatSeconds(amount) + " GPU";
      case MEMORY -> Quantities.formatBytes(amount) + " memory";
      case BYTES_MOVED -> Quantities.formatBytes(amount) + " moved";
      case BYTES_STORED -> Quantities.formatBytes(amount) + " stored";
    };
  }
}
