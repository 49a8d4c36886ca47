package dev.goose.graph.format;

import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.Node;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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

    String arrow(String from, String to, List<String> label, Line line);
  }

  /** What an arrow stands for. */
  enum Line {
    VALUE,
    CONDITION,
    /** A value that goes back, to the next key or round. It is no edge of the graph. */
    BACK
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
      diagram.arrows("i" + i, whole, i, List.of(), Line.VALUE);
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
          cost.isEmpty() ? List.of() : List.of(cost),
          Line.VALUE);
    }
    carriedStates(members);
    return members;
  }

  private void carriedStates(List<Shape> members) {
    Map<String, String> producers = new HashMap<>();
    for (Shape member : members) {
      Node node = member.node();
      for (int output = 0; output < node.outputs().size() && !node.axes().isEmpty(); output++) {
        producers.putIfAbsent(node.outputs().get(output).name(), producer(member, output));
        producers.put(node.id(), producer(member, 0));
      }
    }
    for (Shape member : members) {
      for (int input = 0; input < member.node().inputs().size(); input++) {
        Reading reading = Reading.of(member.node(), input);
        String from = reading.carried().map(producers::get).orElse(null);
        if (from != null) {
          enter(from, member, input, List.of(Labels.visible(reading.previous(""))), Line.BACK);
        }
      }
    }
  }

  private void nextRound(Shape loop) {
    Node node = loop.node();
    for (int input = 0; input < node.inputs().size() && !node.outputs().isEmpty(); input++) {
      if (node.inputs().get(input).name().equals(node.attributes().get("feeds"))
          && !Reading.of(node, input).isCondition()) {
        enter(producer(loop, 0), loop, input, List.of("next round"), Line.BACK);
      }
    }
  }

  private Shape shape(Node node, String indent) {
    String id = "n" + count++;
    String title = Labels.title(node);
    String notes = Labels.notes(node);
    List<String> label = notes.isEmpty() ? List.of(title) : List.of(title, notes);
    if (node instanceof Graph graph) {
      line(indent, notation.startGroup(id, label, graph.kind()));
      Shape group = new Shape(id, node, members(graph, indent + "  "));
      line(indent, notation.endGroup());
      nextRound(group);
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

  /** Draws the arrows to an input, adding to their label how it is read. */
  private void arrows(String from, Shape to, int input, List<String> label, Line line) {
    Reading reading = Reading.of(to.node(), input);
    List<String> longer = new ArrayList<>(label);
    if (!reading.label().isEmpty()) {
      longer.add(Labels.visible(reading.label()));
    }
    if (reading.isCondition()) {
      condition(from, to, longer, line == Line.BACK ? line : Line.CONDITION);
    } else {
      enter(from, to, input, longer, line);
    }
  }

  private void enter(String from, Shape to, int input, List<String> label, Line line) {
    if (to.node() instanceof Graph graph) {
      for (Port target : graph.members().inputTargets().get(input)) {
        arrows(from, to.members().get(target.node()), target.endpoint(), label, line);
      }
    } else {
      arrows.add(notation.arrow(from, to.id(), label, line));
    }
  }

  /** A group's condition feeds none of its members, so it points at those that come first. */
  private void condition(String from, Shape to, List<String> label, Line line) {
    if (to.node() instanceof Graph graph) {
      BitSet first = new BitSet();
      first.set(0, to.members().size());
      graph.edges().forEach(edge -> first.clear(edge.target()));
      first.stream().forEach(member -> condition(from, to.members().get(member), label, line));
    } else {
      arrows.add(notation.arrow(from, to.id(), label, line));
    }
  }

  private void line(String indent, String statement) {
    shapes.append(indent).append(statement).append('\n');
  }
}
