package dev.goose.graph;

import static dev.goose.graph.InvalidGraphException.NO_EDGE;

import dev.goose.graph.Graph.Port;
import dev.goose.internal.graph.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The rules that every {@link Graph} keeps, checked in time linear in its direct members. */
final class GraphChecks {
  private static final int LONGEST_PATH_SHOWN = 50;

  private final Graph graph;
  private final List<Node> nodes;
  private final int[] firstInput;
  private final BitSet fed = new BitSet();

  /** The position of the edge to blame for a fault found now. */
  private int suspect = NO_EDGE;

  private GraphChecks(Graph graph) {
    this.graph = graph;
    nodes = graph.nodes();
    firstInput = new int[nodes.size() + 1];
    for (int i = 0; i < nodes.size(); i++) {
      firstInput[i + 1] = firstInput[i] + nodes.get(i).inputs().size();
    }
  }

  static void check(Graph graph) {
    GraphChecks checks = new GraphChecks(graph);
    checks.ids();
    checks.edges();
    checks.mapping();
  }

  private void ids() {
    Set<String> seen = new HashSet<>(2 * nodes.size());
    for (Node node : nodes) {
      if (!seen.add(node.id())) {
        throw invalid("two nodes have the id '" + node.id() + "'");
      }
    }
  }

  private void edges() {
    List<DirectedEdge> edges = graph.edges();
    int backwards = NO_EDGE;
    for (suspect = 0; suspect < edges.size(); suspect++) {
      DirectedEdge edge = edges.get(suspect);
      output(edge.source(), edge.output());
      feed(edge.target(), edge.input());
      if (edge.source() >= edge.target()) {
        backwards = suspect;
      }
    }
    suspect = backwards;
    if (backwards != NO_EDGE) {
      order(edges.get(backwards));
    }
    suspect = NO_EDGE;
  }

  private void order(DirectedEdge backwards) {
    int[] sources = graph.edges().stream().mapToInt(DirectedEdge::source).toArray();
    int[] targets = graph.edges().stream().mapToInt(DirectedEdge::target).toArray();
    int[] cycle = new Topology(nodes.size(), sources, targets).cycle().orElse(null);
    if (cycle != null) {
      suspect = 0;
      while (sources[suspect] != cycle[cycle.length - 1] || targets[suspect] != cycle[0]) {
        suspect++;
      }
      throw invalid("there is a cycle: " + path(cycle));
    }
    if (graph.kind() == Graph.Kind.FUSED) {
      throw invalid(
          "a fused graph lists its nodes in running order, but '%s' comes before '%s', which it reads"
              .formatted(nodes.get(backwards.target()), nodes.get(backwards.source())));
    }
  }

  private void mapping() {
    Graph.Members members = graph.members();
    mapped("inputs", graph.inputs().size(), members.inputTargets().size());
    mapped("outputs", graph.outputs().size(), members.outputSources().size());
    for (List<Port> targets : members.inputTargets()) {
      targets.forEach(port -> feed(port.node(), port.endpoint()));
    }
    members.outputSources().forEach(port -> output(port.node(), port.endpoint()));
  }

  private void mapped(String side, int declared, int mapped) {
    if (declared != mapped) {
      throw invalid("it has " + declared + " " + side + ", but maps " + mapped);
    }
  }

  private void output(int node, int output) {
    exists(node, "output", output, member(node).outputs());
  }

  private void feed(int node, int input) {
    exists(node, "input", input, member(node).inputs());
    if (fed.get(firstInput[node] + input)) {
      throw invalid("input " + input + " of '" + nodes.get(node) + "' has two sources");
    }
    fed.set(firstInput[node] + input);
  }

  private Node member(int node) {
    if (node < 0 || node >= nodes.size()) {
      throw invalid("there is no node at position " + node + " of " + nodes.size());
    }
    return nodes.get(node);
  }

  private void exists(int node, String side, int position, List<Endpoint> endpoints) {
    if (position < 0 || position >= endpoints.size()) {
      throw invalid(
          "'%s' has no %s %s; it has %s, numbered from 0"
              .formatted(nodes.get(node), side, position, endpoints.size()));
    }
  }

  private String path(int[] cycle) {
    int hidden = cycle.length - LONGEST_PATH_SHOWN;
    return Arrays.stream(cycle)
            .limit(LONGEST_PATH_SHOWN)
            .mapToObj(node -> nodes.get(node) + " -> ")
            .collect(Collectors.joining())
        + (hidden > 0 ? "(" + hidden + " more) -> " : "")
        + nodes.get(cycle[0]);
  }

  private InvalidGraphException invalid(String fault) {
    return new InvalidGraphException("In graph '" + graph.id() + "', " + fault, suspect);
  }
}
