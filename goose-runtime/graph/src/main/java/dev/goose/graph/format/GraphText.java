package dev.goose.graph.format;

import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.Node;
import java.util.List;
import java.util.StringJoiner;

/**
 * A graph as indented text, with a line for each node: what it reads, and its cost where known.
 *
 * <pre>
 * prices
 *   load  [1.20 s]
 *   fused job &lt;- load
 *     clean &lt;- load
 *     report &lt;- clean
 * </pre>
 */
public final class GraphText {
  private GraphText() {}

  /** Returns the text, with control characters in names spelt out. */
  public static String render(Graph graph) {
    StringBuilder text = new StringBuilder();
    line(text, "", graph, graph.inputs().stream().map(in -> in.name()).toArray(String[]::new));
    return text.toString();
  }

  /** Appends a node, given what each of its inputs reads; an input with no source is null. */
  private static void line(StringBuilder text, String indent, Node node, String[] reads) {
    text.append(indent).append(Labels.title(node));
    StringJoiner sources = new StringJoiner(", ", " <- ", "").setEmptyValue("");
    for (int input = 0; input < reads.length; input++) {
      if (reads[input] != null) {
        sources.add(Reading.of(node, input).of(reads[input]));
      }
    }
    text.append(Labels.visible(sources.toString()));
    String notes = Labels.notes(node);
    text.append(notes.isEmpty() ? "" : "  [" + notes + "]").append('\n');
    if (node instanceof Graph graph) {
      members(text, indent + "  ", graph, reads);
    }
  }

  private static void members(StringBuilder text, String indent, Graph graph, String[] outer) {
    List<Node> nodes = graph.nodes();
    String[][] reads =
        nodes.stream().map(node -> new String[node.inputs().size()]).toArray(String[][]::new);
    for (DirectedEdge edge : graph.edges()) {
      reads[edge.target()][edge.input()] = output(nodes.get(edge.source()), edge.output());
    }
    for (int input = 0; input < outer.length; input++) {
      for (Port target : graph.members().inputTargets().get(input)) {
        reads[target.node()][target.endpoint()] = outer[input];
      }
    }
    for (int i = 0; i < reads.length; i++) {
      line(text, indent, nodes.get(i), reads[i]);
    }
  }

  /** Names a value by the task that makes it, so that fusing a graph does not rename it. */
  private static String output(Node node, int output) {
    if (node instanceof Graph graph && graph.kind() == Graph.Kind.FUSED) {
      Port source = graph.members().outputSources().get(output);
      return output(graph.nodes().get(source.node()), source.endpoint());
    }
    String name = node.outputs().get(output).name();
    return node.outputs().size() == 1 || name.equals(node.id())
        ? node.id()
        : node.id() + "." + name;
  }
}
