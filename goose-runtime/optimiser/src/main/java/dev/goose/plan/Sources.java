package dev.goose.plan;

import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the edge that feeds any input of a graph's direct members. */
final class Sources {
  private static final int NONE = -1;

  private final List<DirectedEdge> edges;
  private final int[] firstInput;
  private final int[] edgeInto;
  private final boolean forwards;

  Sources(Graph graph) {
    List<Node> nodes = graph.nodes();
    edges = graph.edges();
    firstInput = new int[nodes.size() + 1];
    for (int node = 0; node < nodes.size(); node++) {
      firstInput[node + 1] = firstInput[node] + nodes.get(node).inputs().size();
    }
    edgeInto = new int[firstInput[nodes.size()]];
    Arrays.fill(edgeInto, NONE);
    boolean allForwards = true;
    for (int index = 0; index < edges.size(); index++) {
      DirectedEdge edge = edges.get(index);
      edgeInto[firstInput[edge.target()] + edge.input()] = index;
      allForwards &= edge.source() < edge.target();
    }
    forwards = allForwards;
  }

  /** Returns whether every node is listed after its sources. */
  boolean forwards() {
    return forwards;
  }

  int inputs(int node) {
    return firstInput[node + 1] - firstInput[node];
  }

  /** Returns the edge into an input, or null if it is fed from outside. */
  @Nullable DirectedEdge into(int node, int input) {
    int index = edgeInto[firstInput[node] + input];
    return index == NONE ? null : edges.get(index);
  }

  /** Returns all the nodes, in the order listed but each after its sources. */
  int[] producersFirst() {
    int[] listed = new int[firstInput.length - 1];
    Arrays.setAll(listed, node -> node);
    return forwards ? listed : withAncestors(listed);
  }

  /** Returns some nodes and all that they need, in the order given but each after its sources. */
  int[] withAncestors(int[] wanted) {
    int nodes = firstInput.length - 1;
    int[] order = new int[nodes];
    int[] stack = new int[nodes];
    int[] nextInput = new int[nodes];
    boolean[] seen = new boolean[nodes];
    int placed = 0;
    for (int root : wanted) {
      int depth = seen[root] ? 0 : 1;
      stack[0] = root;
      seen[root] = true;
      while (depth > 0) {
        int node = stack[depth - 1];
        if (nextInput[node] == inputs(node)) {
          order[placed++] = node;
          depth--;
          continue;
        }
        DirectedEdge edge = into(node, nextInput[node]++);
        if (edge != null && !seen[edge.source()]) {
          seen[edge.source()] = true;
          stack[depth++] = edge.source();
        }
      }
    }
    return placed == nodes ? order : Arrays.copyOf(order, placed);
  }
}
