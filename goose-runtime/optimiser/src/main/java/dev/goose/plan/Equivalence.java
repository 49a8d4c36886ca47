package dev.goose.plan;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks that two flat graphs are the same computation, whatever their order and their costs. */
final class Equivalence {
  private final Graph before;
  private final Graph after;
  private final int[] counterparts;

  private Equivalence(Graph before, Graph after) {
    this.before = before;
    this.after = after;
    counterparts = new int[before.nodes().size()];
  }

  /**
   * Returns, for each node of one graph, its position in the other.
   *
   * @throws InvalidGraphException naming the first difference
   */
  static int[] match(Graph before, Graph after) {
    Equivalence equivalence = new Equivalence(before, after);
    equivalence.nodes();
    equivalence.edges();
    equivalence.endpoints();
    return equivalence.counterparts;
  }

  private void nodes() {
    Map<String, Integer> unmatched = new HashMap<>();
    for (int node = 0; node < after.nodes().size(); node++) {
      unmatched.put(after.nodes().get(node).id(), node);
    }
    for (int node = 0; node < counterparts.length; node++) {
      Node original = before.nodes().get(node);
      Integer position = unmatched.remove(original.id());
      if (position == null) {
        throw different("the task '" + original + "' is missing");
      }
      Node counterpart = after.nodes().get(position);
      if (!original.withCost(Cost.unknown()).equals(counterpart.withCost(Cost.unknown()))) {
        throw different("the task '" + original + "' has changed");
      }
      counterparts[node] = position;
    }
    for (Node node : after.nodes()) {
      if (unmatched.containsKey(node.id())) {
        throw different("the task '" + node + "' is new");
      }
    }
  }

  private void edges() {
    Sources expected = new Sources(before);
    Sources found = new Sources(after);
    for (int node = 0; node < counterparts.length; node++) {
      for (int input = 0; input < expected.inputs(node); input++) {
        DirectedEdge was = expected.into(node, input);
        DirectedEdge now = found.into(counterparts[node], input);
        boolean same =
            (was == null || now == null)
                ? (was == null && now == null)
                : (counterparts[was.source()] == now.source() && was.output() == now.output());
        if (!same) {
          throw different(
              "input " + input + " of '" + before.nodes().get(node) + "' has another source");
        }
      }
    }
  }

  private void endpoints() {
    Graph.Members was = before.members();
    Graph.Members now = after.members();
    List<Set<Port>> expected =
        was.inputTargets().stream().<Set<Port>>map(ports -> new HashSet<>(moved(ports))).toList();
    if (!expected.equals(now.inputTargets().stream().map(HashSet::new).toList())) {
      throw different("the graph's inputs feed other tasks");
    }
    if (!moved(was.outputSources()).equals(now.outputSources())) {
      throw different("the graph's outputs come from other tasks");
    }
  }

  private List<Port> moved(List<Port> ports) {
    return ports.stream()
        .map(port -> new Port(counterparts[port.node()], port.endpoint()))
        .toList();
  }

  private static InvalidGraphException different(String difference) {
    return new InvalidGraphException("The graph is another computation: " + difference);
  }
}
