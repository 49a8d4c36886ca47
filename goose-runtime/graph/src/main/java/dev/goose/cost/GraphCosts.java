package dev.goose.cost;

import static dev.goose.graph.Cost.Dimension.BYTES_MOVED;
import static dev.goose.graph.Cost.Dimension.BYTES_STORED;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.internal.graph.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;

/** Writes estimates on a graph, producers first, so that sizes flow down its edges. */
final class GraphCosts {
  /**
   * A node with its new cost.
   *
   * @param outputBytes the size of each output, or NaN
   * @param growth how many times larger the outputs are expected to be than the graph said
   */
  private record Costed(Node node, IntToDoubleFunction outputBytes, double growth) {}

  private final Estimator estimator;

  private GraphCosts(Estimator estimator) {
    this.estimator = estimator;
  }

  static Graph annotate(Graph graph, CostAnnotator source) {
    Set<String> tasks = new LinkedHashSet<>();
    collectTasks(graph, tasks);
    GraphCosts costs = new GraphCosts(source.lookUp(tasks));
    return (Graph) costs.costGraph(graph, unknownSizes(graph.inputs().size())).node();
  }

  private static void collectTasks(Graph graph, Set<String> tasks) {
    for (Node node : graph.nodes()) {
      if (node instanceof Graph nested) {
        collectTasks(nested, tasks);
      } else {
        tasks.add(node.task());
      }
    }
  }

  private Costed costTask(Node node, double[] inputBytes) {
    double total = inputBytes.length == 0 ? Double.NaN : Arrays.stream(inputBytes).sum();
    Cost stated = node.cost();
    Cost cost = estimator.estimate(node, stated.get(BYTES_MOVED).orElse(total)).orElse(stated);
    double stored = cost.get(BYTES_STORED).orElse(Double.NaN);
    double share = stored / node.outputs().size();
    double growth = stored / stated.get(BYTES_STORED).orElse(Double.NaN);
    return new Costed(node.withCost(cost), output -> share, Double.isFinite(growth) ? growth : 1);
  }

  private Costed costGraph(Graph graph, double[] inputBytes) {
    Graph.Members members = graph.members();
    List<Node> nodes = members.nodes();
    double[][] received = new double[nodes.size()][];
    Arrays.setAll(received, node -> unknownSizes(nodes.get(node).inputs().size()));
    for (int input = 0; input < members.inputTargets().size(); input++) {
      for (Graph.Port port : members.inputTargets().get(input)) {
        received[port.node()][port.endpoint()] = inputBytes[input];
      }
    }

    List<DirectedEdge> edges = new ArrayList<>(members.edges());
    List<List<Integer>> leaving = edgesBySource(graph);
    Costed[] costed = new Costed[nodes.size()];
    for (int position : producersFirst(graph)) {
      Node node = nodes.get(position);
      costed[position] =
          node instanceof Graph nested
              ? costGraph(nested, received[position])
              : costTask(node, received[position]);
      for (int index : leaving.get(position)) {
        DirectedEdge edge = edges.get(index);
        double bytes = bytesCarried(edge, costed[position]);
        edges.set(index, edge.withCost(edge.cost().with(BYTES_MOVED, bytes)));
        // Across a fan-out's boundary, a call reads one element of the value or many such values.
        if (node.axes().equals(nodes.get(edge.target()).axes())) {
          received[edge.target()][edge.input()] = bytes;
        }
      }
    }

    List<Node> costedNodes = Arrays.stream(costed).map(Costed::node).toList();
    Cost whole =
        graph.kind() == Graph.Kind.FUSED
            ? costedNodes.stream().map(Node::cost).reduce(Cost::then).orElse(graph.cost())
            : graph.cost();
    var costedMembers =
        new Graph.Members(costedNodes, edges, members.inputTargets(), members.outputSources());
    double[] outputBytes =
        members.outputSources().stream()
            .mapToDouble(port -> costed[port.node()].outputBytes().applyAsDouble(port.endpoint()))
            .toArray();
    Graph result = graph.toBuilder().cost(whole).build(graph.kind(), costedMembers);
    return new Costed(result, output -> outputBytes[output], 1);
  }

  /** A size on the edge says how a result divides among outputs, which estimates do not. */
  private static double bytesCarried(DirectedEdge edge, Costed source) {
    double stated = edge.cost().get(BYTES_MOVED).orElse(Double.NaN);
    return Double.isNaN(stated)
        ? source.outputBytes().applyAsDouble(edge.output())
        : stated * source.growth();
  }

  private static List<List<Integer>> edgesBySource(Graph graph) {
    List<List<Integer>> leaving = new ArrayList<>();
    graph.nodes().forEach(node -> leaving.add(new ArrayList<>()));
    for (int index = 0; index < graph.edges().size(); index++) {
      leaving.get(graph.edges().get(index).source()).add(index);
    }
    return leaving;
  }

  private static int[] producersFirst(Graph graph) {
    int[] sources = graph.edges().stream().mapToInt(DirectedEdge::source).toArray();
    int[] targets = graph.edges().stream().mapToInt(DirectedEdge::target).toArray();
    return new Topology(graph.nodes().size(), sources, targets).order();
  }

  private static double[] unknownSizes(int count) {
    double[] sizes = new double[count];
    Arrays.fill(sizes, Double.NaN);
    return sizes;
  }
}
