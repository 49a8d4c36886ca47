package dev.goose.plan;

import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The widths of the axes that start in one graph. A <i>cell</i> is one combination of a member's
 * keys, and cells are numbered with the last axis changing fastest.
 */
final class Axes {
  private static final int MOST_AXES = 32;

  private final Map<String, Integer> widths = new HashMap<>();

  /** Settles the widths for a graph of which the whole run has some number of copies. */
  Axes(Graph graph, long copies, Widths source) {
    // A member with one axis says most about it, and a product then gives away its other.
    List<Node> members =
        graph.nodes().stream().sorted(Comparator.comparingInt(node -> node.axes().size())).toList();
    Map<String, List<Node>> mapped = new LinkedHashMap<>();
    for (Node member : members) {
      if (member.axes().size() > MOST_AXES
          || Set.copyOf(member.axes()).size() < member.axes().size()) {
        throw new InvalidGraphException(
            "'%s' may have %s axes, each named once, but has %s"
                .formatted(member, MOST_AXES, member.axes()));
      }
      member
          .axes()
          .forEach(axis -> mapped.computeIfAbsent(axis, unused -> new ArrayList<>()).add(member));
    }
    mapped.forEach(
        (axis, over) -> {
          int width = source.of(axis, implied(axis, over, copies, source));
          if (width < 1) {
            throw new IllegalArgumentException(
                "the width of '" + axis + "' must be at least 1, but is " + width);
          }
          widths.put(axis, width);
        });
  }

  long cells(Node member) {
    double cells = 1;
    for (String axis : member.axes()) {
      cells *= width(axis);
    }
    return (long) cells;
  }

  int[] keys(Node member, int cell) {
    int[] keys = new int[member.axes().size()];
    for (int i = keys.length - 1, rest = cell; i >= 0; i--) {
      keys[i] = rest % width(member.axes().get(i));
      rest /= width(member.axes().get(i));
    }
    return keys;
  }

  /** Returns the cell of another member, which has no other axes, with the same keys. */
  int matching(Node member, int cell, Node other) {
    int[] keys = keys(member, cell);
    int found = 0;
    for (String axis : other.axes()) {
      found = found * width(axis) + keys[member.axes().indexOf(axis)];
    }
    return found;
  }

  private int width(String axis) {
    return Objects.requireNonNull(widths.get(axis));
  }

  private OptionalInt implied(String axis, List<Node> members, long copies, Widths source) {
    for (Node member : members) {
      // An axis that is not settled yet leaves this NaN.
      double others = (double) copies;
      for (String other : member.axes()) {
        others *= other.equals(axis) ? 1 : widths.containsKey(other) ? width(other) : Double.NaN;
      }
      OptionalInt calls = calls(member, source);
      if (calls.isPresent() && !Double.isNaN(others)) {
        return OptionalInt.of((int) Math.max(1, Math.round(calls.getAsInt() / others)));
      }
    }
    return OptionalInt.empty();
  }

  /** A sub-pipeline runs as often as its tasks that are not mapped. */
  private static OptionalInt calls(Node member, Widths source) {
    if (member instanceof Graph graph) {
      return graph.nodes().stream()
          .filter(node -> node.axes().isEmpty())
          .flatMapToInt(node -> calls(node, source).stream())
          .min();
    }
    return source.calls(member.task());
  }
}
