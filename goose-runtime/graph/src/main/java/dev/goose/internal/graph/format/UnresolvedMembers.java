package dev.goose.internal.graph.format;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import dev.goose.internal.graph.format.JsonCursor.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A graph's members as a file gives them: in any order, and naming nodes by id. Each id is numbered
 * when first mentioned, so that edges need not keep their own copies of it.
 */
final class UnresolvedMembers {
  private static final int UNDECLARED = -1;

  Graph.Kind kind = Graph.Kind.REGION;
  @Nullable List<Node> nodes;
  List<DirectedEdge> edges = List.of();
  List<List<Port>> inputTargets = List.of();
  List<Port> outputSources = List.of();

  private final Map<String, Mention> byId = new HashMap<>();
  private final List<Mention> mentions = new ArrayList<>();
  private final IntStream.Builder edgeLines = IntStream.builder();
  private int declared;
  private boolean inOrder = true;

  private static final class Mention {
    final String id;
    final int number;
    final int line;
    int position = UNDECLARED;

    Mention(String id, int number, int line) {
      this.id = id;
      this.number = number;
      this.line = line;
    }
  }

  Node declare(Node node, int line) {
    Mention mention = mention(node.id(), line);
    if (mention.position != UNDECLARED) {
      throw new Fault(line, "two nodes have the id '" + node.id() + "'");
    }
    mention.position = declared++;
    inOrder &= mention.position == mention.number;
    return node;
  }

  DirectedEdge edge(Port from, Port to, Cost cost, int line) {
    edgeLines.add(line);
    return new DirectedEdge(from.node(), from.endpoint(), to.node(), to.endpoint(), cost);
  }

  Port port(String id, int endpoint, int line) {
    return new Port(mention(id, line).number, endpoint);
  }

  Graph build(Node.Builder graph, int line) {
    List<Node> members = JsonCursor.required(nodes, line, "a graph", "nodes");
    for (Mention mention : mentions) {
      if (mention.position == UNDECLARED) {
        throw new Fault(mention.line, "no node of this graph has the id '" + mention.id + "'");
      }
    }
    try {
      return graph.build(
          kind,
          new Graph.Members(
              members,
              inOrder ? edges : edges.stream().map(this::resolve).toList(),
              inputTargets.stream().map(this::resolve).toList(),
              resolve(outputSources)));
    } catch (InvalidGraphException e) {
      int at = e.edge().isPresent() ? edgeLines.build().toArray()[e.edge().getAsInt()] : line;
      throw new Fault(at, e.getMessage());
    }
  }

  private Mention mention(String id, int line) {
    Mention mention = byId.get(id);
    if (mention == null) {
      mention = new Mention(id, mentions.size(), line);
      byId.put(id, mention);
      mentions.add(mention);
    }
    return mention;
  }

  private DirectedEdge resolve(DirectedEdge edge) {
    return new DirectedEdge(
        position(edge.source()), edge.output(), position(edge.target()), edge.input(), edge.cost());
  }

  private List<Port> resolve(List<Port> ports) {
    return ports.stream().map(port -> new Port(position(port.node()), port.endpoint())).toList();
  }

  private int position(int number) {
    return mentions.get(number).position;
  }
}
