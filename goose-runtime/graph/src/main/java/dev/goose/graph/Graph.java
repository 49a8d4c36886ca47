package dev.goose.graph;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node made of other nodes, so graphs nest and fusing them loses nothing. Every graph is valid:
 * it has no cycle, no dangling edge, no repeated id among its members, and at most one source for
 * each input.
 */
public final class Graph extends Node {
  /** What nesting means for the members. */
  public enum Kind {
    /** They belong together, but each is scheduled by itself. */
    REGION,
    /** They are one job, run on one worker in the order listed. */
    FUSED
  }

  /** One endpoint of a member: the member's position, and the endpoint's among its own. */
  public record Port(int node, int endpoint) {}

  /**
   * What is inside a graph.
   *
   * @param inputTargets for each of the graph's inputs, the members' inputs that it feeds
   * @param outputSources for each of the graph's outputs, the member's output that it is
   */
  public record Members(
      List<Node> nodes,
      List<DirectedEdge> edges,
      List<List<Port>> inputTargets,
      List<Port> outputSources) {
    /** Copies the lists. */
    public Members {
      nodes = List.copyOf(nodes);
      edges = List.copyOf(edges);
      inputTargets = inputTargets.stream().map(List::copyOf).toList();
      outputSources = List.copyOf(outputSources);
    }
  }

  private final Kind kind;
  private final Members members;

  Graph(Node.Builder builder, Kind kind, Members members) {
    super(builder);
    this.kind = kind;
    this.members = members;
    GraphChecks.check(this);
  }

  /**
   * Returns a region with no endpoints of its own.
   *
   * @throws InvalidGraphException if the nodes and edges make no valid graph
   */
  public static Graph of(String id, List<Node> nodes, List<DirectedEdge> edges) {
    return builder(id).build(Kind.REGION, new Members(nodes, edges, List.of(), List.of()));
  }

  /** Returns whether the members are one job. */
  public Kind kind() {
    return kind;
  }

  /** Returns the members, the edges between them, and how the graph's endpoints map to theirs. */
  public Members members() {
    return members;
  }

  /** Returns the direct members. */
  public List<Node> nodes() {
    return members.nodes();
  }

  /** Returns the edges between direct members. */
  public List<DirectedEdge> edges() {
    return members.edges();
  }

  @Override
  public Graph withCost(Cost cost) {
    return toBuilder().cost(cost).build(kind, members);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Graph that
        && super.equals(that)
        && kind == that.kind
        && members.equals(that.members);
  }

  @Override
  public int hashCode() {
    return 31 * super.hashCode() + nodes().size();
  }
}
