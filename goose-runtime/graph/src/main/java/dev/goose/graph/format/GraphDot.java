package dev.goose.graph.format;

import dev.goose.graph.Graph;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A graph in Graphviz's DOT language. Fused graphs have a solid border, and regions a dashed one.
 */
public final class GraphDot {
  private GraphDot() {}

  /** Returns the diagram, in which every name is a plain label. */
  public static String render(Graph graph) {
    return "digraph {\n  label=%s;\n  node [shape=box];\n%s}\n"
        .formatted(quote(List.of(Labels.title(graph))), Diagram.draw(graph, new Dot()));
  }

  private static String quote(List<String> label) {
    return label.stream()
        .map(line -> line.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;"))
        .collect(Collectors.joining("\\n", "\"", "\""));
  }

  private static final class Dot implements Diagram.Notation {
    @Override
    public String input(String id, List<String> label) {
      return id + " [label=" + quote(label) + ", shape=oval];";
    }

    @Override
    public String task(String id, List<String> label) {
      return id + " [label=" + quote(label) + "];";
    }

    @Override
    public String startGroup(String id, List<String> label, Graph.Kind kind) {
      String style = kind == Graph.Kind.FUSED ? "solid" : "dashed";
      return "subgraph cluster_" + id + " { label=" + quote(label) + "; style=" + style + ";";
    }

    @Override
    public String endGroup() {
      return "}";
    }

    @Override
    public String arrow(String from, String to, List<String> label, Diagram.Line line) {
      String style =
          switch (line) {
            case VALUE -> "";
            case CONDITION -> ", style=dashed";
            case BACK -> ", style=bold, constraint=false";
          };
      return from
          + " -> "
          + to
          + (label.isEmpty() ? ";" : " [label=" + quote(label) + style + "];");
    }
  }
}
