package dev.goose.internal.run;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Draws a program as a graph of the user's tasks, seeing through the steps of GOOSE's own. */
final class TaskDiagram {
  private final List<Node> nodes = new ArrayList<>();
  private final List<DirectedEdge> edges = new ArrayList<>();
  private final Map<Step, Integer> positions = new HashMap<>();
  private final Map<Port, List<Graph.Port>> inputReaders = new LinkedHashMap<>();
  private final Set<String> ids = new HashSet<>();

  private TaskDiagram() {}

  static Graph of(Program program, ToDoubleFunction<TaskId> seconds, Map<Step, String> cached) {
    TaskDiagram diagram = new TaskDiagram();
    for (Step step : program.steps()) {
      if (step.operation() instanceof Operation.Call call) {
        diagram.add(step, call.task(), seconds.applyAsDouble(call.task()), cached.get(step));
      }
    }
    var readers = List.copyOf(diagram.inputReaders.values());
    return Node.builder(program.name())
        .inputs(
            diagram.inputReaders.keySet().stream().map(Port::name).map(Endpoint::named).toList())
        .build(
            Graph.Kind.REGION, new Graph.Members(diagram.nodes, diagram.edges, readers, List.of()));
  }

  private void add(Step step, TaskId task, double seconds, @Nullable String cached) {
    List<Endpoint> inputs = new ArrayList<>();
    for (Port read : step.reads()) {
      for (Port source : sources(read)) {
        Integer producer = positions.get(source.step());
        if (producer != null) {
          int output = source.step().writes().indexOf(source);
          edges.add(
              new DirectedEdge(producer, output, nodes.size(), inputs.size(), Cost.unknown()));
        } else {
          inputReaders
              .computeIfAbsent(source, input -> new ArrayList<>())
              .add(new Graph.Port(nodes.size(), inputs.size()));
        }
        inputs.add(Endpoint.named(source.name()));
      }
    }
    String id = step.name();
    while (!ids.add(id)) {
      id += "#" + step.index();
    }
    positions.put(step, nodes.size());
    nodes.add(
        Node.builder(id)
            .task(task.qualifiedName())
            .inputs(inputs)
            .outputs(step.writes().stream().map(port -> Endpoint.named(port.name())).toList())
            .axes(step.order().stream().map(Axis::name).toList())
            .needs(step.policy().needs())
            .attributes(cached == null ? Map.of() : Map.of("cache", cached))
            .cost(Cost.of(Cost.Dimension.TIME, seconds))
            .build());
  }

  /** Returns the inputs and tasks' outputs that a port's value is made of. */
  static List<Port> sources(Port port) {
    Step step = port.step();
    if (step.operation() instanceof Operation.Call
        || step.operation() instanceof Operation.Constant) {
      return List.of(port);
    }
    return step.handsOn().stream().flatMap(read -> sources(read).stream()).distinct().toList();
  }
}
