package dev.goose.graph.format;

import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Draws a graph in some diagram language. Nested graphs become groups, and arrows pass through them
 * to join tasks. Shapes get generated ids, so a name appears only as a label.
 */
final class Diagram {
  /** The statements of a diagram language. A label is a list of lines, yet to be escaped. */
  interface Notation {
    String input(String id, List<String> label);

    String task(String id, List<String> label);

    String startGroup(String id, List<String> label, Graph.Kind kind);

    String endGroup();

    String arrow(String from, String to, List<String> label);
  }

  private record Shape(String id, Node node, List<Shape> members) {}

  private final Notation notation;
  private final StringBuilder shapes = new StringBuilder();
  private final Set<String> arrows = new LinkedHashSet<>();
  private int count;

  private Diagram(Notation notation) {
    this.notation = notation;
  }

  /** Returns the statements that draw a graph's inputs and members, one to a line. */
  static String draw(Graph graph, Notation notation) {
    Diagram diagram = new Diagram(notation);
    Shape whole = new Shape("", graph, diagram.members(graph, "  "));
    for (int i = 0; i < graph.inputs().size(); i++) {
      Endpoint input = graph.inputs().get(i);
      diagram.line("  ", notation.input("i" + i, List.of(Labels.visible(input.name()))));
      diagram.arrows("i" + i, whole, i, List.of());
    }
    diagram.arrows.forEach(arrow -> diagram.line("  ", arrow));
    return diagram.shapes.toString();
  }

  private List<Shape> members(Graph graph, String indent) {
    List<Shape> members = new ArrayList<>();
    for (Node node : graph.nodes()) {
      members.add(shape(node, indent));
    }
    for (DirectedEdge edge : graph.edges()) {
      String cost = Labels.amounts(edge.cost());
      arrows(
          producer(members.get(edge.source()), edge.output()),
          members.get(edge.target()),
          edge.input(),
          cost.isEmpty() ? List.of() : List.of(cost));
    }
    return members;
  }

  private Shape shape(Node node, String indent) {
    String id = "n" + count++;
    String title = Labels.title(node);
    String cost = Labels.amounts(node.cost());
    List<String> label = cost.isEmpty() ? List.of(title) : List.of(title, cost);
    if (node instanceof Graph graph) {
      line(indent, notation.startGroup(id, label, graph.kind()));
      Shape group = new Shape(id, node, members(graph, indent + "  "));
      line(indent, notation.endGroup());
      return group;
    }
    line(indent, notation.task(id, label));
    return new Shape(id, node, List.of());
  }

  private static String producer(Shape shape, int output) {
    if (shape.node() instanceof Graph graph) {
      Port source = graph.members().outputSources().get(output);
      return producer(shape.members().get(source.node()), source.endpoint());
    }
    return shape.id();
  }

  private void arrows(String from, Shape to, int input, List<String> label) {
    if (to.node() instanceof Graph graph) {
      for (Port target : graph.members().inputTargets().get(input)) {
        arrows(from, to.members().get(target.node()), target.endpoint(), label);
      }
    } else {
      arrows.add(notation.arrow(from, to.id(), label));
    }
  }

  private void line(String indent, String statement) {
    shapes.append(indent).append(statement).append('\n');
  }
}
