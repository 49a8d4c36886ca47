package dev.goose.internal.graph;

import java.util.Arrays;
import java.util.Optional;

/** Orders numbered nodes so that every arc points forwards, or finds a cycle that prevents it. */
public final class Topology {
  private final int nodes;
  private final int[] sources;
  private final int[] targets;
  private final int[] waiting;
  private final int[] order;
  private int ordered;

  /** Sorts the nodes {@code 0..nodes-1}, with an arc from each source to its target. */
  public Topology(int nodes, int[] sources, int[] targets) {
    this.nodes = nodes;
    this.sources = sources;
    this.targets = targets;
    waiting = new int[nodes];
    order = new int[nodes];
    sort();
  }

  /** Returns, breadth first, the nodes that are neither on a cycle nor downstream of one. */
  public int[] order() {
    return Arrays.copyOf(order, ordered);
  }

  /** Returns the nodes of one cycle, in the direction of its arcs, from its lowest node. */
  public Optional<int[]> cycle() {
    if (ordered == nodes) {
      return Optional.empty();
    }
    // Every unordered node has an unordered predecessor, so walking back must come round.
    int[] before = new int[nodes];
    int node = nodes;
    for (int arc = sources.length - 1; arc >= 0; arc--) {
      if (waiting[sources[arc]] > 0) {
        before[targets[arc]] = sources[arc];
        node = Math.min(node, targets[arc]);
      }
    }
    for (int step = 0; step < nodes; step++) {
      node = before[node];
    }
    int lowest = node;
    int length = 1;
    for (int other = before[node]; other != node; other = before[other]) {
      lowest = Math.min(lowest, other);
      length++;
    }
    int[] cycle = new int[length];
    cycle[0] = lowest;
    for (int i = length - 1, other = before[lowest]; i > 0; i--, other = before[other]) {
      cycle[i] = other;
    }
    return Optional.of(cycle);
  }

  private void sort() {
    int[] firstArc = new int[nodes];
    int[] nextArc = new int[sources.length];
    Arrays.fill(firstArc, -1);
    for (int arc = sources.length - 1; arc >= 0; arc--) {
      nextArc[arc] = firstArc[sources[arc]];
      firstArc[sources[arc]] = arc;
      waiting[targets[arc]]++;
    }
    for (int node = 0; node < nodes; node++) {
      if (waiting[node] == 0) {
        order[ordered++] = node;
      }
    }
    for (int i = 0; i < ordered; i++) {
      for (int arc = firstArc[order[i]]; arc >= 0; arc = nextArc[arc]) {
        if (--waiting[targets[arc]] == 0) {
          order[ordered++] = targets[arc];
        }
      }
    }
  }
}
