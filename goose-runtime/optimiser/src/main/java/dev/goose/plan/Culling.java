package dev.goose.plan;

import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Drops the parts of a graph that nothing wanted depends on. */
public final class Culling {
  private Culling() {}

  /**
   * Returns a graph with only some of its direct members, and those that they need. The graph keeps
   * its inputs, and those of its outputs that are still made.
   *
   * @throws IllegalArgumentException if the graph has no member with one of the ids
   */
  public static Graph keep(Graph graph, Collection<String> ids) {
    int[] needed = new Sources(graph).withAncestors(positions(graph, ids));
    if (needed.length == graph.nodes().size()) {
      return graph;
    }
    Arrays.sort(needed);
    int[] moved = new int[graph.nodes().size()];
    Arrays.fill(moved, -1);
    List<Node> nodes = new ArrayList<>(needed.length);
    for (int node : needed) {
      moved[node] = nodes.size();
      nodes.add(graph.nodes().get(node));
    }
    List<DirectedEdge> edges = new ArrayList<>();
    for (DirectedEdge e : graph.edges()) {
      if (moved[e.target()] >= 0) {
        edges.add(
            new DirectedEdge(
                moved[e.source()], e.output(), moved[e.target()], e.input(), e.cost()));
      }
    }
    List<Port> sources = graph.members().outputSources();
    List<Endpoint> outputs = new ArrayList<>();
    for (int output = 0; output < sources.size(); output++) {
      if (moved[sources.get(output).node()] >= 0) {
        outputs.add(graph.outputs().get(output));
      }
    }
    List<List<Port>> targets =
        graph.members().inputTargets().stream().map(ports -> remaining(ports, moved)).toList();
    Graph.Members members = new Graph.Members(nodes, edges, targets, remaining(sources, moved));
    return graph.toBuilder().outputs(outputs).build(graph.kind(), members);
  }

  private static int[] positions(Graph graph, Collection<String> ids) {
    Set<String> missing = new LinkedHashSet<>(ids);
    int[] positions = new int[missing.size()];
    // Results tend to be listed last.
    for (int node = graph.nodes().size() - 1; node >= 0 && !missing.isEmpty(); node--) {
      if (missing.remove(graph.nodes().get(node).id())) {
        positions[missing.size()] = node;
      }
    }
    if (!missing.isEmpty()) {
      throw new IllegalArgumentException(
          "Graph '" + graph.id() + "' has no node '" + missing.iterator().next() + "'");
    }
    return positions;
  }

  private static List<Port> remaining(List<Port> ports, int[] moved) {
    return ports.stream()
        .filter(port -> moved[port.node()] >= 0)
        .map(port -> new Port(moved[port.node()], port.endpoint()))
        .toList();
  }
}
