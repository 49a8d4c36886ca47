package dev.goose.plan;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.Needs;
import dev.goose.graph.Node;
import dev.goose.internal.plan.Adjacency;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Wraps groups of a graph's members in graphs of their own: what {@link Flattening} undoes. */
final class Nesting {
  private final Graph graph;
  private final Graph.Kind kind;
  private final Group[] groups;
  private final int[] groupOf;
  private final int[] placeInGroup;

  private Nesting(Graph graph, Graph.Kind kind, Adjacency members) {
    this.graph = graph;
    this.kind = kind;
    groups = new Group[members.rows()];
    groupOf = new int[graph.nodes().size()];
    placeInGroup = new int[graph.nodes().size()];
    for (int group = 0; group < groups.length; group++) {
      List<Node> nodes = new ArrayList<>(members.count(group));
      for (int i = members.start(group); i < members.end(group); i++) {
        groupOf[members.at(i)] = group;
        placeInGroup[members.at(i)] = nodes.size();
        nodes.add(graph.nodes().get(members.at(i)));
      }
      groups[group] = nodes.size() == 1 ? new Alone(nodes.get(0)) : new Several(nodes);
    }
  }

  static Graph graphOf(Plan plan) {
    Origin origin = plan.graph().origin();
    int[] nodes = new int[plan.graph().tasks()];
    Arrays.setAll(nodes, position -> origin.position(plan.taskAt(position)));
    int[] starts = new int[plan.jobs() + 1];
    Arrays.setAll(starts, job -> job == 0 ? 0 : plan.end(job - 1));
    Graph jobs = new Nesting(origin.flat(), Graph.Kind.FUSED, new Adjacency(starts, nodes)).nest();
    if (!plan.hasRegions()) {
      return jobs;
    }
    // A region is labelled by its first job, and is listed where that job was.
    int[] labels = new int[plan.jobs()];
    int count = 0;
    for (int job = 0; job < labels.length; job++) {
      int region = plan.region(job);
      labels[job] = region == Plan.NO_REGION || region == job ? count++ : labels[region];
    }
    return new Nesting(jobs, Graph.Kind.REGION, Adjacency.byLabel(labels, count)).nest();
  }

  private Graph nest() {
    List<DirectedEdge> between = new ArrayList<>();
    for (DirectedEdge edge : graph.edges()) {
      int from = groupOf[edge.source()];
      int to = groupOf[edge.target()];
      Port source = inner(edge.source(), edge.output());
      Port target = inner(edge.target(), edge.input());
      if (from == to && groups[to] instanceof Several group) {
        group.edges.add(edge(source, target, edge.cost()));
        continue;
      }
      Port output = new Port(from, groups[from].output(source));
      int input = groups[to].input(new Feed(output, edge.cost()), target);
      if (input != Group.ALREADY_FED) {
        between.add(edge(output, new Port(to, input), edge.cost()));
      }
    }
    List<Port> outputSources = new ArrayList<>();
    for (Port port : graph.members().outputSources()) {
      int group = groupOf[port.node()];
      outputSources.add(new Port(group, groups[group].output(inner(port.node(), port.endpoint()))));
    }
    List<List<Port>> inputTargets = inputTargets();
    Graph.Members members = new Graph.Members(nodes(), between, inputTargets, outputSources);
    return graph.toBuilder().build(Graph.Kind.REGION, members);
  }

  private List<List<Port>> inputTargets() {
    List<List<Port>> inputTargets = new ArrayList<>();
    for (List<Port> fed : graph.members().inputTargets()) {
      Feed feed = new Feed(new Port(-1, inputTargets.size()), Cost.unknown());
      List<Port> targets = new ArrayList<>();
      for (Port port : fed) {
        int group = groupOf[port.node()];
        int input = groups[group].input(feed, inner(port.node(), port.endpoint()));
        if (input != Group.ALREADY_FED) {
          targets.add(new Port(group, input));
        }
      }
      inputTargets.add(targets);
    }
    return inputTargets;
  }

  /** Groups are numbered, not named after their members, whose names may be long and alike. */
  private List<Node> nodes() {
    Set<String> taken = graph.nodes().stream().map(Node::id).collect(Collectors.toSet());
    List<Node> nodes = new ArrayList<>(groups.length);
    for (Group group : groups) {
      String id = (kind == Graph.Kind.FUSED ? "job-" : "region-") + nodes.size();
      while (taken.contains(id)) {
        id += "'";
      }
      nodes.add(group.toNode(id, kind));
    }
    return nodes;
  }

  private Port inner(int node, int endpoint) {
    return new Port(placeInGroup[node], endpoint);
  }

  private static DirectedEdge edge(Port from, Port to, Cost cost) {
    return new DirectedEdge(from.node(), from.endpoint(), to.node(), to.endpoint(), cost);
  }

  /** A value as it arrives. Its readers in one group share an input, so it is fetched once. */
  private record Feed(Port source, Cost cost) {}

  private sealed interface Group {
    int ALREADY_FED = -1;

    /** Returns the group's output for a member's. */
    int output(Port source);

    /** Returns the group's input for a member's, unless an earlier call returned the same one. */
    int input(Feed feed, Port target);

    Node toNode(String id, Graph.Kind kind);
  }

  private record Alone(Node node) implements Group {
    @Override
    public int output(Port source) {
      return source.endpoint();
    }

    @Override
    public int input(Feed feed, Port target) {
      return target.endpoint();
    }

    @Override
    public Node toNode(String id, Graph.Kind kind) {
      return node;
    }
  }

  private static final class Several implements Group {
    private final List<Node> nodes;
    private final List<DirectedEdge> edges = new ArrayList<>();
    private final List<List<Port>> inputTargets = new ArrayList<>();
    private final List<Port> outputSources = new ArrayList<>();
    private final Map<Feed, Integer> inputs = new HashMap<>();
    private final Map<Port, Integer> outputs = new HashMap<>();

    Several(List<Node> nodes) {
      this.nodes = nodes;
    }

    @Override
    public int output(Port source) {
      Integer known = outputs.putIfAbsent(source, outputSources.size());
      if (known != null) {
        return known;
      }
      outputSources.add(source);
      return outputSources.size() - 1;
    }

    @Override
    public int input(Feed feed, Port target) {
      Integer known = inputs.putIfAbsent(feed, inputTargets.size());
      if (known != null) {
        inputTargets.get(known).add(target);
        return ALREADY_FED;
      }
      inputTargets.add(new ArrayList<>(List.of(target)));
      return inputTargets.size() - 1;
    }

    @Override
    public Node toNode(String id, Graph.Kind kind) {
      List<Endpoint> ins = new ArrayList<>();
      for (List<Port> targets : inputTargets) {
        ins.add(nodes.get(targets.get(0).node()).inputs().get(targets.get(0).endpoint()));
      }
      List<Endpoint> outs = new ArrayList<>();
      for (Port source : outputSources) {
        outs.add(nodes.get(source.node()).outputs().get(source.endpoint()));
      }
      Node.Builder builder = Node.builder(id).inputs(ins).outputs(outs);
      if (kind == Graph.Kind.FUSED) {
        builder.cost(nodes.stream().map(Node::cost).reduce(Cost::then).orElseThrow());
        builder.needs(needs());
      }
      return builder.build(kind, new Graph.Members(nodes, edges, inputTargets, outputSources));
    }

    /**
     * Returns what a worker must have to run them all. A limit on calls stays with its own task.
     */
    private Needs needs() {
      int cpus = 0;
      long memory = 0;
      int gpus = 0;
      List<String> labels = new ArrayList<>();
      for (Node node : nodes) {
        cpus = Math.max(cpus, node.needs().cpus());
        memory = Math.max(memory, node.needs().memory());
        gpus = Math.max(gpus, node.needs().gpus());
        labels.addAll(node.needs().labels());
      }
      return new Needs(cpus, memory, gpus, labels, 0);
    }
  }
}
