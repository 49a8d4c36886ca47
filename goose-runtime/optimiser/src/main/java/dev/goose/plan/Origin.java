package dev.goose.plan;

import static dev.goose.graph.Cost.Dimension.BYTES_MOVED;
import static dev.goose.graph.Cost.Dimension.BYTES_STORED;
import static dev.goose.graph.Cost.Dimension.TIME;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.List;

/** The flat graph that a {@link TaskGraph} stands for, and which of its nodes each task is. */
final class Origin {
  private final Graph flat;
  private final int[] nodeOfTask;

  Origin(Graph flat, int[] nodeOfTask) {
    this.flat = flat;
    this.nodeOfTask = nodeOfTask;
  }

  /** Makes nodes for tasks that had none. Inputs and kept values are the graph's endpoints. */
  static Origin standingFor(TaskGraph tasks) {
    List<List<Port>> inputTargets = new ArrayList<>();
    int[] inputOf = new int[tasks.values()];
    List<Port> outputSources = new ArrayList<>();
    for (int value = 0; value < tasks.values(); value++) {
      if (tasks.producer(value) < 0) {
        inputOf[value] = inputTargets.size();
        inputTargets.add(new ArrayList<>());
      } else if (tasks.kept(value)) {
        outputSources.add(source(tasks, value));
      }
    }
    List<Node> nodes = new ArrayList<>();
    List<DirectedEdge> edges = new ArrayList<>();
    int[] identity = new int[tasks.tasks()];
    for (int task = 0; task < tasks.tasks(); task++) {
      identity[task] = task;
      nodes.add(nodeFor(tasks, task));
      for (int i = 0; i < tasks.readCount(task); i++) {
        int value = tasks.read(task, i);
        if (tasks.producer(value) < 0) {
          inputTargets.get(inputOf[value]).add(new Port(task, i));
        } else {
          Port source = source(tasks, value);
          Cost cost = Cost.of(BYTES_MOVED, tasks.bytes(value));
          edges.add(new DirectedEdge(source.node(), source.endpoint(), task, i, cost));
        }
      }
    }
    Graph flat =
        Node.builder("plan")
            .inputs(numbered("in", inputTargets.size()))
            .outputs(numbered("out", outputSources.size()))
            .build(Graph.Kind.REGION, new Graph.Members(nodes, edges, inputTargets, outputSources));
    return new Origin(flat, identity);
  }

  Graph flat() {
    return flat;
  }

  /** Returns the position of a task's node in the flat graph. */
  int position(int task) {
    return nodeOfTask[task];
  }

  Node node(int task) {
    return flat.nodes().get(nodeOfTask[task]);
  }

  private static Port source(TaskGraph tasks, int value) {
    return new Port(tasks.producer(value), value - tasks.firstWrite(tasks.producer(value)));
  }

  private static Node nodeFor(TaskGraph tasks, int task) {
    double stored = 0;
    for (int i = 0; i < tasks.writeCount(task); i++) {
      stored += tasks.bytes(tasks.firstWrite(task) + i);
    }
    return Node.builder(tasks.id(task))
        .task(tasks.kind(task))
        .inputs(numbered("in", tasks.readCount(task)))
        .outputs(numbered("out", tasks.writeCount(task)))
        .needs(tasks.needs(task))
        .cost(Cost.of(TIME, tasks.seconds(task)).with(BYTES_STORED, stored))
        .build();
  }

  private static List<Endpoint> numbered(String prefix, int count) {
    List<Endpoint> endpoints = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      endpoints.add(Endpoint.named(prefix + i));
    }
    return endpoints;
  }
}
