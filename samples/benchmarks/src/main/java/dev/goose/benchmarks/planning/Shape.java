package dev.goose.benchmarks.planning;

import static dev.goose.graph.Cost.Dimension.BYTES_MOVED;
import static dev.goose.graph.Cost.Dimension.TIME;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Shapes of graph. The last node is the result, and whatever it does not need can be culled. */
public enum Shape {
  /** Each task reads the one before. */
  CHAIN,
  /** Chains of two tasks, all gathered by one. */
  MAP_REDUCE,
  /** Leaves that are reduced in pairs. */
  TREE,
  /** Layers of 1,000 tasks, each of which reads three of the layer before, at random. */
  LAYERED;

  private static final int LAYER = 1_000;

  /** Returns the parents of each node, the same on every call. */
  public int[][] parents(int nodes) {
    SplittableRandom random = new SplittableRandom(1);
    return IntStream.range(0, nodes).mapToObj(i -> parents(i, nodes, random)).toArray(int[][]::new);
  }

  /** Returns the graph; if it has costs, with tasks of about a second and values of about 1 MB. */
  public Graph graph(int size, boolean costed) {
    SplittableRandom random = new SplittableRandom(2);
    List<Node> nodes = new ArrayList<>();
    List<DirectedEdge> edges = new ArrayList<>();
    List<Cost> sizes = new ArrayList<>();
    Endpoint value = Endpoint.named("v");
    for (int[] parents : parents(size)) {
      for (int input = 0; input < parents.length; input++) {
        int parent = parents[input];
        edges.add(new DirectedEdge(parent, 0, nodes.size(), input, sizes.get(parent)));
      }
      sizes.add(costed ? Cost.of(BYTES_MOVED, random.nextInt(500_000, 1_500_000)) : Cost.unknown());
      nodes.add(
          Node.builder("t" + nodes.size())
              .task("work")
              .inputs(Collections.nCopies(parents.length, value))
              .outputs(List.of(value))
              .cost(costed ? Cost.of(TIME, random.nextDouble(0.5, 1.5)) : Cost.unknown())
              .build());
    }
    return Graph.of(name(), nodes, edges);
  }

  private int[] parents(int node, int nodes, SplittableRandom random) {
    boolean last = node == nodes - 1;
    return switch (this) {
      case CHAIN -> node == 0 ? new int[0] : new int[] {node - 1};
      case MAP_REDUCE ->
          last
              ? IntStream.range(0, node).filter(i -> i % 2 == 1).toArray()
              : node % 2 == 0 ? new int[0] : new int[] {node - 1};
      // A binary heap, numbered from its end.
      case TREE ->
          IntStream.of(2 * node - nodes - 1, 2 * node - nodes).filter(i -> i >= 0).toArray();
      case LAYERED -> {
        int layer = node / LAYER * LAYER;
        yield last
            ? IntStream.range(layer, node).toArray()
            : layer == 0 ? new int[0] : random.ints(3, layer - LAYER, layer).toArray();
      }
    };
  }
}
