package dev.goose.plan;

import static dev.goose.graph.Cost.Dimension.BYTES_MOVED;
import static dev.goose.graph.Cost.Dimension.TIME;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.Needs;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small graphs from text, random graphs, and plans as text. */
public final class Sketch {
  public static final Needs GPU = new Needs(1, 0, 1, List.of(), 0);
  public static final Needs SSD = new Needs(1, 0, 0, List.of("ssd"), 0);

  private static final Needs ONE_AT_A_TIME = new Needs(1, 0, 0, List.of(), 1);
  private static final Pattern TASK =
      Pattern.compile("(\\w+)(!)?(?::([\\d.]+))?(?:/(\\d+))?(?:<(.*))?");

  private Sketch() {}

  /**
   * Reads tasks such as {@code c!:2/10<a,b}: c is requested, takes 2 s, writes 10 B, reads a, b.
   */
  public static Graph graph(String text) {
    return graph(text, Map.of());
  }

  public static Graph graph(String text, Map<String, Needs> needs) {
    List<Matcher> tasks =
        Pattern.compile("\\s+").splitAsStream(text.strip()).map(TASK::matcher).toList();
    List<String> ids = tasks.stream().filter(Matcher::matches).map(task -> task.group(1)).toList();
    List<Node> nodes = new ArrayList<>();
    List<DirectedEdge> edges = new ArrayList<>();
    List<Port> requested = new ArrayList<>();
    for (Matcher task : tasks) {
      List<String> reads = task.group(5) == null ? List.of() : List.of(task.group(5).split(","));
      for (int input = 0; input < reads.size(); input++) {
        int source = ids.indexOf(reads.get(input));
        Cost cost = cost(BYTES_MOVED, tasks.get(source).group(4));
        edges.add(new DirectedEdge(source, 0, nodes.size(), input, cost));
      }
      if (task.group(2) != null) {
        requested.add(new Port(nodes.size(), 0));
      }
      nodes.add(
          Node.builder(task.group(1))
              .inputs(reads.stream().map(Endpoint::named).toList())
              .outputs(List.of(Endpoint.named(task.group(1))))
              .needs(needs.getOrDefault(task.group(1), Needs.DEFAULT))
              .cost(cost(TIME, task.group(3)))
              .build());
    }
    return Node.builder("sketch")
        .outputs(endpoints("result", requested.size()))
        .build(Graph.Kind.REGION, new Graph.Members(nodes, edges, List.of(), requested));
  }

  /** Returns a graph's tasks and the edges between them, with no nesting. */
  public static Graph flat(Graph graph) {
    return new Flattening(graph).flat();
  }

  public static Plan plan(String text) {
    return Plan.of(graph(text));
  }

  /** Returns a plan as {@code a b | c}, with each job of a region marked by a star. */
  public static String jobs(Plan plan) {
    return IntStream.range(0, plan.jobs())
        .mapToObj(
            job ->
                IntStream.range(plan.start(job), plan.end(job))
                        .mapToObj(position -> plan.graph().id(plan.taskAt(position)))
                        .collect(Collectors.joining(" "))
                    + (plan.region(job) == Plan.NO_REGION ? "" : "*" + plan.region(job)))
        .collect(Collectors.joining(" | "));
  }

  /** Returns two one-core workers that differ: only one has a GPU, and only the other an SSD. */
  public static Cluster mixed(double overhead) {
    return new Cluster(
        List.of(
            new Cluster.Pool(new WorkerSpec("gpu", 1, 100, 1, List.of(), 2, 3, false), 1),
            new Cluster.Pool(new WorkerSpec("disk", 1, 100, 0, List.of("ssd"), 1, 1, false), 1)),
        overhead,
        100,
        false);
  }

  /**
   * Returns a graph that is listed out of order, with several outputs to a task, repeated and unfed
   * arguments, costs of zero, and endpoints of its own.
   */
  public static Graph random(SplittableRandom random, int size, boolean timed, boolean demanding) {
    List<Integer> places = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(places, new Random(random.nextLong()));
    Node[] nodes = new Node[size];
    List<DirectedEdge> edges = new ArrayList<>();
    List<List<Port>> inputs = List.of(new ArrayList<>(), new ArrayList<>());
    List<Port> values = new ArrayList<>();
    List<Cost> sizes = new ArrayList<>();
    int reach = 1 + random.nextInt(12);
    for (int place : places) {
      int arguments = random.nextInt(4);
      for (int input = 0; input < arguments; input++) {
        if (!values.isEmpty() && random.nextInt(5) > 0) {
          int value = values.size() - 1 - random.nextInt(Math.min(reach, values.size()));
          Port from = values.get(value);
          edges.add(new DirectedEdge(from.node(), from.endpoint(), place, input, sizes.get(value)));
        } else if (random.nextBoolean()) {
          inputs.get(random.nextInt(2)).add(new Port(place, input));
        }
      }
      int outputs = random.nextInt(3);
      for (int output = 0; output < outputs; output++) {
        values.add(new Port(place, output));
        sizes.add(Cost.of(BYTES_MOVED, random.nextInt(100)));
      }
      nodes[place] =
          Node.builder("job-" + place)
              .task("kind" + random.nextInt(3))
              .inputs(endpoints("in", arguments))
              .outputs(endpoints("out", outputs))
              .needs(
                  List.of(Needs.DEFAULT, GPU, SSD, ONE_AT_A_TIME)
                      .get(demanding ? random.nextInt(4) : 0))
              .cost(
                  timed || random.nextBoolean() ? Cost.of(TIME, random.nextInt(9)) : Cost.unknown())
              .build();
    }
    List<Port> results =
        edges.stream()
            .filter(edge -> random.nextInt(8) == 0)
            .map(edge -> new Port(edge.source(), edge.output()))
            .toList();
    return Node.builder("random")
        .inputs(endpoints("input", 2))
        .outputs(endpoints("result", results.size()))
        .build(Graph.Kind.REGION, new Graph.Members(List.of(nodes), edges, inputs, results));
  }

  private static List<Endpoint> endpoints(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> Endpoint.named(prefix + i)).toList();
  }

  private static Cost cost(Cost.Dimension dimension, String amount) {
    return amount == null ? Cost.unknown() : Cost.of(dimension, Double.parseDouble(amount));
  }
}
