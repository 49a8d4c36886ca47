package dev.goose.plan;

import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Dissolves all of a graph's nesting, and remembers which tasks were together. If two tasks have
 * the same id, as when a sub-pipeline is used twice, each nested task is named by its path: {@code
 * outer/inner}.
 */
final class Flattening {
  /** The deepest that graphs may nest. */
  private static final int MAX_DEPTH = 200;

  /** Every task in a graph repeats the path to it. */
  private static final int LONGEST_PATH = 4_000;

  private final List<Node> tasks = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();
  private final List<DirectedEdge> edges = new ArrayList<>();
  private final Graph flat;

  /** Where a task was: the path to its graph, and the first task of its job and of its region. */
  private record Place(String path, int job, int region) {
    static final int NONE = -1;
  }

  /** The tasks' endpoints that a graph's own stand for. */
  private record Ports(List<List<Port>> inputs, List<Port> outputs) {}

  Flattening(Graph graph) {
    if (graph.kind() == Graph.Kind.REGION && !nests(graph)) {
      flat = graph;
      return;
    }
    int job = graph.kind() == Graph.Kind.FUSED ? 0 : Place.NONE;
    Ports ports = dissolve(graph, new Place("", job, Place.NONE), 0);
    qualifyClashingIds();
    Graph.Members members = new Graph.Members(tasks, edges, ports.inputs(), ports.outputs());
    flat = graph.toBuilder().build(Graph.Kind.REGION, members);
  }

  Graph flat() {
    return flat;
  }

  boolean wasNested() {
    return !places.isEmpty();
  }

  /** Returns the first node of the job that a node of the flat graph was in. */
  int job(int node) {
    return wasNested() && places.get(node).job() != Place.NONE ? places.get(node).job() : node;
  }

  /** Returns the first node of the outermost region that a node was in, or -1. */
  int region(int node) {
    return wasNested() ? places.get(node).region() : Place.NONE;
  }

  private static void checkDepth(Graph graph, int depth) {
    if (depth > MAX_DEPTH) {
      throw new InvalidGraphException(
          "Graph '" + graph.id() + "' is nested more than " + MAX_DEPTH + " deep");
    }
  }

  /** Returns what goes before the ids of a graph's members. */
  private static String path(String id) {
    if (id.length() > LONGEST_PATH) {
      throw new InvalidGraphException(
          "The ids on the path to a task may have %s characters, but this has more: %s"
              .formatted(LONGEST_PATH, id));
    }
    return id + "/";
  }

  private static boolean nests(Graph graph) {
    for (Node node : graph.nodes()) {
      if (node instanceof Graph) {
        return true;
      }
    }
    return false;
  }

  private Ports dissolve(Graph graph, Place place, int depth) {
    checkDepth(graph, depth);
    Members members = new Members(graph.nodes().size());
    for (int i = 0; i < graph.nodes().size(); i++) {
      if (graph.nodes().get(i) instanceof Graph inner) {
        members.nested[i] = dissolve(inner, within(place, inner), depth + 1);
      } else {
        members.task[i] = tasks.size();
        tasks.add(graph.nodes().get(i));
        places.add(place);
      }
    }
    for (DirectedEdge edge : graph.edges()) {
      Port from = members.source(edge.source(), edge.output());
      for (Port to : members.targets(edge.target(), edge.input())) {
        edges.add(
            new DirectedEdge(from.node(), from.endpoint(), to.node(), to.endpoint(), edge.cost()));
      }
    }
    Ports ports = new Ports(new ArrayList<>(), new ArrayList<>());
    for (List<Port> fed : graph.members().inputTargets()) {
      List<Port> targets = new ArrayList<>();
      fed.forEach(port -> targets.addAll(members.targets(port.node(), port.endpoint())));
      ports.inputs().add(targets);
    }
    for (Port port : graph.members().outputSources()) {
      ports.outputs().add(members.source(port.node(), port.endpoint()));
    }
    return ports;
  }

  private Place within(Place outer, Graph inner) {
    String path = path(outer.path() + inner.id());
    if (outer.job() != Place.NONE) {
      return new Place(path, outer.job(), outer.region());
    } else if (inner.kind() == Graph.Kind.FUSED) {
      return new Place(path, tasks.size(), outer.region());
    }
    return new Place(
        path, Place.NONE, outer.region() == Place.NONE ? tasks.size() : outer.region());
  }

  private void qualifyClashingIds() {
    Set<String> ids = new HashSet<>();
    if (tasks.stream().allMatch(task -> ids.add(task.id()))) {
      return;
    }
    for (int i = 0; i < tasks.size(); i++) {
      tasks.set(i, tasks.get(i).toBuilder().id(places.get(i).path() + tasks.get(i).id()).build());
    }
  }

  /** What each direct member of one graph became: a task, or the ports of a dissolved graph. */
  private static final class Members {
    final int[] task;
    final Ports[] nested;

    Members(int count) {
      task = new int[count];
      nested = new Ports[count];
    }

    Port source(int member, int output) {
      return nested[member] == null
          ? new Port(task[member], output)
          : nested[member].outputs().get(output);
    }

    List<Port> targets(int member, int input) {
      return nested[member] == null
          ? List.of(new Port(task[member], input))
          : nested[member].inputs().get(input);
    }
  }
}
