package dev.goose.plan;

import static dev.goose.graph.Cost.Dimension.BYTES_MOVED;
import static dev.goose.graph.Cost.Dimension.BYTES_STORED;
import static dev.goose.graph.Cost.Dimension.TIME;

import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Turns a graph into arrays. */
final class Lowering {
  private Lowering() {}

  static Plan planOf(Graph graph) {
    Flattening flattening = new Flattening(graph);
    Graph flat = flattening.flat();
    Sources sources = new Sources(flat);
    int[] nodeOfTask = sources.producersFirst();
    TaskGraph tasks = tasksOf(flat, sources, nodeOfTask);
    return flattening.wasNested() || !sources.forwards()
        ? arrange(tasks, flattening, nodeOfTask)
        : Plan.unfused(tasks);
  }

  static Plan planOf(Graph graph, TaskGraph tasks) {
    Flattening flattening = new Flattening(graph);
    Origin origin = tasks.origin();
    int[] counterparts = Equivalence.match(origin.flat(), flattening.flat());
    int[] nodeOfTask = new int[tasks.tasks()];
    Arrays.setAll(nodeOfTask, task -> counterparts[origin.position(task)]);
    return arrange(tasks, flattening, nodeOfTask);
  }

  /** Orders, fuses and marks the tasks as their nodes were. */
  private static Plan arrange(TaskGraph tasks, Flattening flattening, int[] nodeOfTask) {
    Plan listed = Plan.unfused(tasks).regroup(nodeOfTask);
    if (!flattening.wasNested()) {
      return listed;
    }
    int[] ranks = new int[listed.jobs()];
    Arrays.setAll(ranks, job -> flattening.job(nodeOfTask[listed.taskAt(job)]));
    Plan fused = listed.regroup(ranks);
    int[] jobOfNode = new int[tasks.tasks()];
    for (int task = 0; task < jobOfNode.length; task++) {
      jobOfNode[nodeOfTask[task]] = fused.jobOf(task);
    }
    int[] regions = new int[fused.jobs()];
    for (int node = 0; node < jobOfNode.length; node++) {
      int first = flattening.region(node);
      regions[jobOfNode[node]] = first < 0 ? Plan.NO_REGION : jobOfNode[first];
    }
    return fused.withRegions(regions);
  }

  private static TaskGraph tasksOf(Graph flat, Sources sources, int[] nodeOfTask) {
    List<Node> nodes = flat.nodes();
    int[] firstValue = new int[nodes.size()];
    int values = 0;
    for (int node : nodeOfTask) {
      firstValue[node] = values;
      values += nodes.get(node).outputs().size();
    }
    double[] carried = new double[values];
    Arrays.fill(carried, -1);
    for (DirectedEdge edge : flat.edges()) {
      int value = firstValue[edge.source()] + edge.output();
      carried[value] = Math.max(carried[value], edge.cost().get(BYTES_MOVED).orElse(-1));
    }
    BitSet kept = new BitSet();
    for (Graph.Port port : flat.members().outputSources()) {
      kept.set(firstValue[port.node()] + port.endpoint());
    }

    TaskGraph.Builder builder = new TaskGraph.Builder(nodes.size(), flat.edges().size(), values);
    for (int position : nodeOfTask) {
      Node node = nodes.get(position);
      builder.task(node.task(), node.cost().get(TIME).orElse(Double.NaN), node.effectiveNeeds());
      for (int input = 0; input < sources.inputs(position); input++) {
        DirectedEdge edge = sources.into(position, input);
        if (edge != null) {
          builder.reads(firstValue[edge.source()] + edge.output());
        }
      }
      int outputs = node.outputs().size();
      double share = node.cost().get(BYTES_STORED).orElse(Double.NaN) / outputs;
      for (int value = firstValue[position]; value < firstValue[position] + outputs; value++) {
        builder.writes(carried[value] < 0 ? share : carried[value], kept.get(value));
      }
    }
    return builder.build(new Origin(flat, nodeOfTask));
  }
}
