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
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
    for (Port read :
        Stream.concat(step.inputs().stream(), step.ownConditions().stream()).toList()) {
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
        inputs.add(new Endpoint(source.name(), attributesOf(read.step())));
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

  /** Says how a task reads what one of GOOSE's own steps hands on, as a build's dump does. */
  private static Map<String, String> attributesOf(Step step) {
    Operation operation = step.operation();
    String along = step.along().stream().map(Axis::name).collect(Collectors.joining(","));
    if (operation instanceof Operation.Condition condition) {
      return Map.of("reads", condition.wanted() ? "when" : "unless");
    } else if (operation instanceof Operation.Previous) {
      return Map.of(
          "reads",
          "previous",
          "previous",
          sources(step.reads().get(1)).get(0).name(),
          "along",
          along);
    } else if (operation instanceof Operation.Gather
        && step.space().isLevelWith(step.reads().get(0).space())) {
      return Map.of("reads", "gather", "along", along);
    } else if (operation == Operation.Wrap.OPTIONAL) {
      Map<String, String> all = new HashMap<>(attributesOf(step.reads().get(0).step()));
      all.put("optional", "true");
      return all;
    }
    return operation == Operation.Wrap.OUTCOME ? Map.of("reads", "outcome") : Map.of();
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
