package dev.goose.plan;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Unrolls the fan-outs of a build's dump, so that it can be planned without being run. A mapped
 * task becomes one for each key, such as {@code close[3]} or {@code signal[3]/score[0,1]}. A gather
 * gets an input for each key, and a reduction becomes a tree of calls.
 */
public final class Expansion {

  private static final int OUTSIDE = -1;
  private static final Set<String> GATHERS = Set.of("gather", "outcomes", "reduce");

  private final Widths widths;
  private final int mostElements;
  private final List<Node> nodes = new ArrayList<>();
  private final List<DirectedEdge> edges = new ArrayList<>();
  private final List<List<Port>> inputTargets = new ArrayList<>();

  /** Calls and the values that they read and write, counted before they are made. */
  private long elements;

  /** One value of the expanded graph: a node's output, or an input of the whole graph. */
  private record Value(int node, int endpoint, Cost cost) {}

  /** What an endpoint carries: one value, or one for each key that is gathered. */
  private record Bundle(List<Value> values) {
    /** Gives the cost of an edge to those of the values that no inner edge gave one. */
    Bundle over(DirectedEdge edge) {
      return new Bundle(
          values.stream()
              .map(value -> new Value(value.node, value.endpoint, value.cost.orElse(edge.cost())))
              .toList());
    }
  }

  private Expansion(Widths widths, int mostElements) {
    this.mostElements = mostElements;
    this.widths = widths;
  }

  /**
   * Returns the flat graph of all the calls; or the graph itself, if it has no fan-out.
   *
   * @throws InvalidGraphException if it would have more than some number of nodes and edges
   */
  public static Graph expand(Graph graph, Widths widths, int mostElements) {
    return fansOut(graph, 0) ? new Expansion(widths, mostElements).root(graph) : graph;
  }

  private static boolean fansOut(Graph graph, int depth) {
    Flattening.checkDepth(graph, depth);
    boolean found = false;
    for (Node node : graph.nodes()) {
      found |= !node.axes().isEmpty() || (node instanceof Graph inner && fansOut(inner, depth + 1));
    }
    return found;
  }

  private Graph root(Graph graph) {
    List<Bundle> inputs = new ArrayList<>();
    for (int input = 0; input < graph.inputs().size(); input++) {
      inputs.add(new Bundle(List.of(new Value(OUTSIDE, input, Cost.unknown()))));
      inputTargets.add(new ArrayList<>());
    }
    List<Bundle> results = new Scope(new Template(graph, 1), "").expand(inputs);
    List<Port> sources =
        results.stream()
            .flatMap(bundle -> bundle.values().stream())
            .map(value -> new Port(value.node(), value.endpoint()))
            .toList();
    return graph.toBuilder()
        .outputs(spread(graph.outputs(), results))
        .build(Graph.Kind.REGION, new Graph.Members(nodes, edges, inputTargets, sources));
  }

  /** Adds one call of a task, and returns its outputs. */
  private List<Bundle> call(Node task, String id, List<Bundle> inputs) {
    int node = nodes.size();
    nodes.add(
        task.toBuilder().id(id).axes(List.of()).inputs(spread(task.inputs(), inputs)).build());
    int input = 0;
    for (Bundle bundle : inputs) {
      for (Value value : bundle.values()) {
        if (value.node() == OUTSIDE) {
          inputTargets.get(value.endpoint()).add(new Port(node, input++));
        } else {
          edges.add(new DirectedEdge(value.node(), value.endpoint(), node, input++, value.cost()));
        }
      }
      input += bundle.values().isEmpty() ? 1 : 0;
    }
    List<Bundle> outputs = new ArrayList<>();
    for (int output = 0; output < task.outputs().size(); output++) {
      outputs.add(new Bundle(List.of(new Value(node, output, Cost.unknown()))));
    }
    return outputs;
  }

  /** Folds some values, which are at least two, as a balanced tree. The last call keeps the id. */
  private List<Bundle> fold(Node task, String id, List<Value> values, int from, int to) {
    if (to - from == 1) {
      return List.of(new Bundle(List.of(values.get(from))));
    }
    int middle = (from + to) >>> 1;
    List<Value> pair = new ArrayList<>(fold(task, id, values, from, middle).get(0).values());
    pair.addAll(fold(task, id, values, middle, to).get(0).values());
    String name = to - from == values.size() ? id : id + "[" + from + ".." + (to - 1) + "]";
    return call(task, name, List.of(new Bundle(pair)));
  }

  /** Repeats each endpoint for each value that it carries. */
  private static List<Endpoint> spread(List<Endpoint> endpoints, List<Bundle> bundles) {
    List<Endpoint> spread = new ArrayList<>();
    for (int i = 0; i < endpoints.size(); i++) {
      for (int copy = Math.max(1, bundles.get(i).values().size()); copy > 0; copy--) {
        spread.add(endpoints.get(i));
      }
    }
    return spread;
  }

  private static String reads(Node node, int input) {
    return node.inputs().get(input).attributes().getOrDefault("reads", "");
  }

  /** What every copy of a graph has in common. */
  private final class Template {
    final Graph graph;
    final Sources sources;
    final int[] order;
    final Axes axes;
    final Template[] nested;

    /** Takes the number of copies that the whole run has. */
    Template(Graph graph, long copies) {
      this.graph = graph;
      sources = new Sources(graph);
      order = sources.producersFirst();
      axes = new Axes(graph, copies, widths);
      nested = new Template[order.length];
      for (int member : order) {
        if (graph.nodes().get(member) instanceof Graph inner) {
          nested[member] = new Template(inner, (long) ((double) copies * axes.cells(inner)));
        }
      }
    }
  }

  /** One copy of a graph: the whole pipeline, or a sub-pipeline for one key. */
  private final class Scope {
    private final Template template;
    private final Graph graph;
    private final Axes axes;
    private final String path;

    /** For each member, and each of its cells, what its outputs carry. */
    private final List<List<List<Bundle>>> results = new ArrayList<>();

    Scope(Template template, String path) {
      this.template = template;
      this.path = path;
      graph = template.graph;
      axes = template.axes;
      graph.nodes().forEach(member -> results.add(new ArrayList<>()));
    }

    List<Bundle> expand(List<Bundle> inputs) {
      Bundle[][] fed = new Bundle[graph.nodes().size()][];
      for (int member = 0; member < fed.length; member++) {
        fed[member] = new Bundle[template.sources.inputs(member)];
        Arrays.fill(fed[member], new Bundle(List.of()));
      }
      for (int input = 0; input < inputs.size(); input++) {
        for (Port port : graph.members().inputTargets().get(input)) {
          fed[port.node()][port.endpoint()] = inputs.get(input);
        }
      }
      for (int member : template.order) {
        expand(member, fed[member]);
      }
      List<Bundle> outputs = new ArrayList<>();
      for (Port port : graph.members().outputSources()) {
        Bundle output = gathered(port.node(), port.endpoint());
        count(output.values().size() - 1, graph.nodes().get(port.node()));
        outputs.add(output);
      }
      return outputs;
    }

    private void expand(int member, Bundle[] fromOutside) {
      Node node = graph.nodes().get(member);
      long cells = axes.cells(node);
      for (int cell = 0; cell < cells; cell++) {
        long before = elements;
        count(Math.max(1, node.outputs().size()), node);
        List<Bundle> inputs = new ArrayList<>();
        for (int input = 0; input < fromOutside.length; input++) {
          DirectedEdge edge = template.sources.into(member, input);
          Bundle read = edge == null ? fromOutside[input] : read(edge, cell).over(edge);
          count(Math.max(1, read.values().size()), node);
          inputs.add(read);
        }
        results.get(member).add(expand(member, path + node.id() + subscript(node, cell), inputs));
        // Cells are alike, so the first shows whether the rest will fit.
        checkRoom((double) (elements - before) * (cells - cell - 1), node);
      }
    }

    private List<Bundle> expand(int member, String id, List<Bundle> inputs) {
      Node node = graph.nodes().get(member);
      String within = Flattening.path(id);
      if (node instanceof Graph) {
        return new Scope(template.nested[member], within).expand(inputs);
      }
      boolean folds =
          inputs.size() == 1 && !node.outputs().isEmpty() && reads(node, 0).equals("reduce");
      List<Value> values = folds ? inputs.get(0).values() : List.of();
      if (values.size() <= 1) {
        return call(node, id, inputs);
      }
      count((values.size() - 2L) * (1 + node.outputs().size()), node);
      return fold(node, id, values, 0, values.size());
    }

    private void count(long more, Node member) {
      checkRoom((double) more, member);
      elements += more;
    }

    private void checkRoom(double more, Node member) {
      if (elements + more > mostElements) {
        throw new InvalidGraphException(
            "At these widths, '%s' takes the graph past %s nodes and edges"
                .formatted(path + member.id(), mostElements));
      }
    }

    private Bundle read(DirectedEdge edge, int cell) {
      Node source = graph.nodes().get(edge.source());
      Node target = graph.nodes().get(edge.target());
      return GATHERS.contains(reads(target, edge.input()))
              || !target.axes().containsAll(source.axes())
          ? gathered(edge.source(), edge.output())
          : results.get(edge.source()).get(axes.matching(target, cell, source)).get(edge.output());
    }

    private Bundle gathered(int member, int output) {
      List<Value> values = new ArrayList<>();
      results.get(member).forEach(cell -> values.addAll(cell.get(output).values()));
      return new Bundle(values);
    }

    private String subscript(Node node, int cell) {
      StringJoiner keys = new StringJoiner(",", "[", "]").setEmptyValue("");
      for (int key : axes.keys(node, cell)) {
        keys.add(Integer.toString(key));
      }
      return keys.toString();
    }
  }
}
