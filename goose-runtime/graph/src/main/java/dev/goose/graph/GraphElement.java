package dev.goose.graph;

/** A part of a graph that has a cost. */
public sealed interface GraphElement permits Node, DirectedEdge {
  /** Returns what running this node, or carrying this edge's value, costs. */
  Cost cost();
}
