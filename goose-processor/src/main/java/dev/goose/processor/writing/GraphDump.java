package dev.goose.processor.writing;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.Node;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Part;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.ResolvedPipeline;
import dev.goose.processor.model.ResolvedPipeline.Access;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.ResolvedPipeline.Read;
import dev.goose.processor.model.ResolvedPipeline.ResolvedStep;
import dev.goose.processor.model.TaskOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/** Turns a pipeline into the graph that docs/formats.md describes as a build's dump. */
final class GraphDump {
  private final ResolvedPipeline resolution;
  private final List<Node> nodes = new ArrayList<>();
  private final List<DirectedEdge> edges = new ArrayList<>();
  private final Map<String, Port> producers = new HashMap<>();
  private final Map<String, List<Port>> inputTargets = new HashMap<>();
  private final Set<String> consumed = new HashSet<>();

  private GraphDump(ResolvedPipeline resolution) {
    this.resolution = resolution;
    for (ResolvedStep resolved : resolution.steps()) {
      if (resolved.step().kind() != DeclaredStep.Kind.RESOURCE) {
        add(resolved);
      }
    }
  }

  static Graph of(ResolvedPipeline resolution) {
    GraphDump dump = new GraphDump(resolution);
    List<Endpoint> inputs = new ArrayList<>();
    for (DeclaredValue input : resolution.declaration().inputs()) {
      inputs.add(DumpEndpoints.of(input.name(), input.type()));
    }
    List<Endpoint> outputs = new ArrayList<>();
    List<Port> sources = new ArrayList<>();
    for (ResolvedStep resolved : resolution.steps()) {
      for (DeclaredValue value : resolved.step().values()) {
        if (dump.isFinal(value, resolved.step())) {
          outputs.add(DumpEndpoints.of(value.name(), resolution.shape(value.name()).whole()));
          sources.add(dump.producer(value.name()));
        }
      }
    }
    return dump.region(
        Node.builder(resolution.declaration().qualifiedName()), inputs, outputs, sources);
  }

  private boolean isFinal(DeclaredValue value, DeclaredStep step) {
    boolean inParts = value.origin() == DeclaredValue.Origin.RESULT && !step.parts().isEmpty();
    return value.isOutput() && !inParts && !consumed.contains(value.name());
  }

  private void add(ResolvedStep resolved) {
    DeclaredStep step = resolved.step();
    List<Endpoint> inputs = new ArrayList<>();
    StringJoiner resources = new StringJoiner(",");
    for (Read read : resolved.reads()) {
      DeclaredValue source = read.source();
      if (read.access() == Access.RESOURCE) {
        resources.add(source.name());
      } else {
        connect(source.name(), inputs.size());
        inputs.add(DumpEndpoints.input(read));
      }
    }
    List<Endpoint> outputs = new ArrayList<>();
    for (DeclaredValue value : step.values()) {
      producers.put(value.name(), new Port(nodes.size(), outputs.size()));
      outputs.add(DumpEndpoints.of(value.name(), value.type()));
    }
    String task = resolution.declaration().qualifiedName() + "." + step.name();
    Node.Builder node = Node.builder(step.name()).task(task).axes(Axis.names(resolved.axes()));
    if (resolved.sub() != null) {
      node.attributes(attributes(step, resolved.sub()));
      GraphDump sub = new GraphDump(resolved.sub());
      nodes.add(sub.region(node, inputs, outputs, sub.exports(step, task, outputs.get(0))));
    } else {
      node.needs(step.options().needs())
          .attributes(attributes(step.options(), resources.toString()));
      nodes.add(node.inputs(inputs).outputs(outputs).build());
    }
  }

  /** Returns the members' outputs that a step takes, adding a member to assemble several. */
  private List<Port> exports(DeclaredStep use, String task, Endpoint record) {
    if (use.parts().isEmpty()) {
      return List.of(producer(use.output()));
    }
    List<Port> exports = new ArrayList<>(List.of(new Port(nodes.size(), 0)));
    List<Endpoint> parts = new ArrayList<>();
    for (Part part : use.parts()) {
      exports.add(producer(part.from()));
      connect(part.from(), parts.size());
      Access access = resolution.shape(part.from()).axes().isEmpty() ? Access.PLAIN : Access.GATHER;
      parts.add(DumpEndpoints.input(part.value(), access));
    }
    // No method can have this name, so no other member does.
    nodes.add(
        Node.builder("(assemble)")
            .task(task)
            .inputs(parts)
            .outputs(List.of(record))
            .cost(Cost.of(Cost.Dimension.TIME, 0))
            .build());
    return exports;
  }

  /** Feeds an input of the node that is about to be added. */
  private void connect(String source, int input) {
    consumed.add(source);
    Port from = producers.get(source);
    if (from == null) {
      inputTargets
          .computeIfAbsent(source, name -> new ArrayList<>())
          .add(new Port(nodes.size(), input));
    } else {
      edges.add(
          new DirectedEdge(from.node(), from.endpoint(), nodes.size(), input, Cost.unknown()));
    }
  }

  private Port producer(String output) {
    return Objects.requireNonNull(producers.get(output), output);
  }

  private Graph region(
      Node.Builder node, List<Endpoint> inputs, List<Endpoint> outputs, List<Port> sources) {
    List<List<Port>> targets = new ArrayList<>();
    for (Endpoint input : inputs) {
      // A condition feeds no member, even if one of the sub-pipeline's inputs has its name.
      targets.add(
          DumpEndpoints.isCondition(input)
              ? List.of()
              : inputTargets.getOrDefault(input.name(), List.of()));
    }
    return node.inputs(inputs)
        .outputs(outputs)
        .build(Graph.Kind.REGION, new Graph.Members(nodes, edges, targets, sources));
  }

  private static Map<String, String> attributes(DeclaredStep use, ResolvedPipeline sub) {
    Map<String, String> attributes = new HashMap<>();
    attributes.put("pipeline", sub.declaration().qualifiedName());
    use.loop()
        .ifPresent(
            loop -> {
              attributes.put("feeds", loop.feeds());
              attributes.put("until", loop.until());
              attributes.put("limit", Integer.toString(loop.limit()));
            });
    return attributes;
  }

  private static Map<String, String> attributes(TaskOptions options, String resources) {
    Map<String, String> attributes = new HashMap<>();
    if (options.retries() > 0) {
      attributes.put("retries", Integer.toString(options.retries()));
    }
    if (!options.timeout().isEmpty()) {
      attributes.put("timeout", options.timeout());
    }
    if (!resources.isEmpty()) {
      attributes.put("resources", resources);
    }
    return attributes;
  }
}
