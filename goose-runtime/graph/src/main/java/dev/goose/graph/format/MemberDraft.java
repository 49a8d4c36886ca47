package dev.goose.graph.format;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import dev.goose.graph.format.Cursor.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A graph's members as a file gives them: in any order, and naming nodes by id. */
final class MemberDraft {
  record NamedPort(String node, int endpoint, int line) {}

  record NamedEdge(NamedPort from, NamedPort to, Cost cost) {}

  Graph.Kind kind = Graph.Kind.REGION;
  @Nullable List<Node> nodes;
  List<NamedEdge> edges = List.of();
  List<List<NamedPort>> inputTargets = List.of();
  List<NamedPort> outputSources = List.of();
  private final Map<String, Integer> positions = new HashMap<>();

  Node declare(Node node, int line) {
    if (positions.putIfAbsent(node.id(), positions.size()) != null) {
      throw new Fault(line, "two nodes have the id '" + node.id() + "'");
    }
    return node;
  }

  Graph build(Node.Builder graph, int line) {
    Graph.Members members =
        new Graph.Members(
            Cursor.required(nodes, line, "a graph", "nodes"),
            edges.stream().map(this::resolve).toList(),
            inputTargets.stream().map(this::resolve).toList(),
            resolve(outputSources));
    try {
      return graph.build(kind, members);
    } catch (InvalidGraphException e) {
      int at = e.edge().isPresent() ? edges.get(e.edge().getAsInt()).from().line() : line;
      throw new Fault(at, e.getMessage());
    }
  }

  private DirectedEdge resolve(NamedEdge edge) {
    NamedPort from = edge.from();
    NamedPort to = edge.to();
    return new DirectedEdge(
        position(from), from.endpoint(), position(to), to.endpoint(), edge.cost());
  }

  private List<Port> resolve(List<NamedPort> ports) {
    return ports.stream().map(port -> new Port(position(port), port.endpoint())).toList();
  }

  private int position(NamedPort port) {
    Integer position = positions.get(port.node());
    if (position == null) {
      throw new Fault(port.line(), "no node of this graph has the id '" + port.node() + "'");
    }
    return position;
  }
}
