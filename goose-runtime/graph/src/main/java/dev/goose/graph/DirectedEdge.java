package dev.goose.graph;

/**
 * Carries one output of a node to one input of another. Edges that leave the same output carry the
 * same value.
 *
 * @param source the producer's position among the graph's nodes
 * @param output the position among the producer's outputs
 * @param target the consumer's position among the graph's nodes
 * @param input the position among the consumer's inputs
 */
public record DirectedEdge(int source, int output, int target, int input, Cost cost)
    implements GraphElement {
  /** Returns this edge with another cost. */
  public DirectedEdge withCost(Cost cost) {
    return new DirectedEdge(source, output, target, input, cost);
  }
}
