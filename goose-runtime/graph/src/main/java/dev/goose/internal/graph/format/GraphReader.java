package dev.goose.internal.graph.format;

import static dev.goose.internal.graph.format.JsonCursor.required;

import dev.goose.graph.Cost;
import dev.goose.graph.Cost.Dimension;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Needs;
import dev.goose.graph.Node;
import dev.goose.internal.graph.format.JsonCursor.Fault;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the graph format in one pass, with fields in any order. */
public final class GraphReader {
  /** The version that is written, and the only one that is read. */
  static final int VERSION = 1;

  /** The most levels of graphs, the outermost included. */
  public static final int MAX_DEPTH = 100;

  /** The most nodes and edges together, over all levels. */
  public static final int MAX_ELEMENTS = 20_000_000;

  private static final String NODE_FIELDS =
      "id, task, inputs, outputs, axes, needs, cost, attributes, kind, nodes, edges, inputTargets"
          + " and outputSources";
  private static final Map<String, Dimension> DIMENSIONS = new LinkedHashMap<>();

  static {
    for (Dimension dimension : Dimension.values()) {
      DIMENSIONS.put(fieldOf(dimension), dimension);
    }
  }

  private final JsonCursor in;
  private final int mostElements;
  private int elements;
  private boolean versioned;
  private Endpoint lastEndpoint = Endpoint.named("");

  private GraphReader(JsonCursor in, int mostElements) {
    this.in = in;
    this.mostElements = mostElements;
  }

  /** Reads a graph, which may be a value in another document. */
  public static Graph read(JsonCursor in) throws IOException {
    return read(in, MAX_ELEMENTS);
  }

  /** Reads a graph of at most so many nodes and edges. */
  public static Graph read(JsonCursor in, int mostElements) throws IOException {
    return new GraphReader(in, mostElements).read();
  }

  private Graph read() throws IOException {
    int line = in.object("a graph");
    Graph graph = (Graph) node(1);
    if (!versioned) {
      throw new Fault(line, "a graph needs the field \"version\": " + VERSION);
    }
    return graph;
  }

  private Node node(int depth) throws IOException {
    int line = in.object("a node");
    Node.Builder node = Node.builder("");
    String id = null;
    String task = null;
    UnresolvedMembers members = depth == 1 ? new UnresolvedMembers() : null;
    for (String field = in.field(); field != null; field = in.field()) {
      switch (field) {
        case "id" -> id = in.text();
        case "task" -> task = in.text();
        case "inputs" -> node.inputs(in.list(this::endpoint));
        case "outputs" -> node.outputs(in.list(this::endpoint));
        case "axes" -> node.axes(in.list(in::text));
        case "needs" -> node.needs(needs());
        case "cost" -> node.cost(cost());
        case "attributes" -> node.attributes(attributes());
        case "version" -> version();
        default -> {
          members = members == null ? new UnresolvedMembers() : members;
          memberField(field, members, depth);
        }
      }
      versioned |= depth == 1 && field.equals("version");
    }
    id = required(id, line, members == null ? "a node" : "a graph", "id");
    node.id(id).task(task == null ? id : task);
    return members == null ? node.build() : members.build(node, line);
  }

  private void version() throws IOException {
    long version = in.whole();
    if (version != VERSION) {
      throw new Fault(
          in.line(),
          "the graph format's version is %s, but this GOOSE reads only version %s"
              .formatted(version, VERSION));
    }
  }

  private void memberField(String field, UnresolvedMembers members, int depth) throws IOException {
    checkLimits(depth, elements, mostElements);
    switch (field) {
      case "kind" -> members.kind = kind();
      case "nodes" -> members.nodes = in.list(() -> member(members, depth));
      case "edges" -> members.edges = in.list(() -> edge(members, depth));
      case "inputTargets" ->
          members.inputTargets = in.list(() -> in.list(() -> port(members, "input")));
      case "outputSources" -> members.outputSources = in.list(() -> port(members, "output"));
      default -> throw in.unknown(field, "a node or graph", NODE_FIELDS);
    }
  }

  private Node member(UnresolvedMembers members, int depth) throws IOException {
    checkLimits(depth, ++elements, mostElements);
    int line = in.line();
    return members.declare(node(depth + 1), line);
  }

  private Graph.Kind kind() throws IOException {
    String kind = in.text();
    return switch (kind) {
      case "region" -> Graph.Kind.REGION;
      case "fused" -> Graph.Kind.FUSED;
      default -> throw new Fault(in.line(), "'kind' is region or fused, not '" + kind + "'");
    };
  }

  private DirectedEdge edge(UnresolvedMembers members, int depth) throws IOException {
    checkLimits(depth, ++elements, mostElements);
    int line = in.object("an edge");
    String from = null;
    String to = null;
    int output = 0;
    int input = 0;
    Cost cost = Cost.unknown();
    for (String field = in.field(); field != null; field = in.field()) {
      switch (field) {
        case "from" -> from = in.text();
        case "output" -> output = in.count();
        case "to" -> to = in.text();
        case "input" -> input = in.count();
        case "cost" -> cost = cost();
        default -> throw in.unknown(field, "an edge", "from, output, to, input and cost");
      }
    }
    return members.edge(
        members.port(required(from, line, "an edge", "from"), output, line),
        members.port(required(to, line, "an edge", "to"), input, line),
        cost,
        line);
  }

  private Port port(UnresolvedMembers members, String side) throws IOException {
    String what = "a mapped " + side;
    int line = in.object(what);
    String node = null;
    int endpoint = 0;
    for (String field = in.field(); field != null; field = in.field()) {
      if (field.equals("node")) {
        node = in.text();
      } else if (field.equals(side)) {
        endpoint = in.count();
      } else {
        throw in.unknown(field, what, "node and " + side);
      }
    }
    return members.port(required(node, line, what, "node"), endpoint, line);
  }

  private Endpoint endpoint() throws IOException {
    if (in.atText()) {
      String name = in.text();
      // Neighbours tend to share their names, and one object then serves them all.
      lastEndpoint = name.equals(lastEndpoint.name()) ? lastEndpoint : Endpoint.named(name);
      return lastEndpoint;
    }
    int line = in.object("an endpoint that is not just a name");
    String name = null;
    Map<String, String> attributes = Map.of();
    for (String field = in.field(); field != null; field = in.field()) {
      switch (field) {
        case "name" -> name = in.text();
        case "attributes" -> attributes = attributes();
        default -> throw in.unknown(field, "an endpoint", "name and attributes");
      }
    }
    return new Endpoint(required(name, line, "an endpoint", "name"), attributes);
  }

  private Needs needs() throws IOException {
    in.object("'needs'");
    int cpus = 1;
    long memory = 0;
    int gpus = 0;
    List<String> labels = List.of();
    int maxConcurrent = 0;
    for (String field = in.field(); field != null; field = in.field()) {
      switch (field) {
        case "cpus" -> cpus = in.count();
        case "memory" -> memory = in.whole();
        case "gpus" -> gpus = in.count();
        case "labels" -> labels = in.list(in::text);
        case "maxConcurrent" -> maxConcurrent = in.count();
        default -> throw in.unknown(field, "needs", "cpus, memory, gpus, labels and maxConcurrent");
      }
    }
    return new Needs(cpus, memory, gpus, labels, maxConcurrent);
  }

  private Cost cost() throws IOException {
    in.object("'cost'");
    Cost cost = Cost.unknown();
    for (String field = in.field(); field != null; field = in.field()) {
      Dimension dimension = DIMENSIONS.get(field);
      if (dimension == null) {
        throw in.unknown(field, "a cost", String.join(", ", DIMENSIONS.keySet()));
      }
      cost = cost.with(dimension, in.amount());
    }
    return cost;
  }

  private Map<String, String> attributes() throws IOException {
    in.object("'attributes'");
    Map<String, String> attributes = new HashMap<>();
    for (String field = in.field(); field != null; field = in.field()) {
      attributes.put(field, in.text());
    }
    return attributes;
  }

  static String fieldOf(Dimension dimension) {
    return switch (dimension) {
      case TIME -> "time";
      case CPU -> "cpu";
      case MEMORY -> "memory";
      case GPU -> "gpu";
      case BYTES_MOVED -> "bytesMoved";
      case BYTES_STORED -> "bytesStored";
    };
  }

  static void checkLimits(int depth, int elements, int mostElements) {
    if (depth > MAX_DEPTH) {
      throw new InvalidGraphException("graphs may nest at most " + MAX_DEPTH + " deep");
    }
    if (elements > mostElements) {
      throw new InvalidGraphException(
          "a graph may hold at most " + mostElements + " nodes and edges");
    }
  }
}
