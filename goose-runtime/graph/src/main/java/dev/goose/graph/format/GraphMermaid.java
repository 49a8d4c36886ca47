package dev.goose.graph.format;

import dev.goose.graph.Graph;
import java.util.List;
import java.util.stream.Collectors;

/** A graph as a Mermaid flowchart, with nested graphs as subgraphs. */
public final class GraphMermaid {
  private GraphMermaid() {}

  /** Returns the diagram, in which every name is a plain label. */
  public static String render(Graph graph) {
    return "flowchart TD\n" + Diagram.draw(graph, new Mermaid());
  }

  private static String quote(List<String> label) {
    return label.stream()
        .map(
            line ->
                line.isEmpty()
                    ? " "
                    : Labels.escape(line, GraphMermaid::isSpecial, c -> "#" + c + ";"))
        .collect(Collectors.joining("<br>", "\"", "\""));
  }

  /** Labels may hold HTML, Markdown, icons and mathematics, so few characters pass as they are. */
  private static boolean isSpecial(int c) {
    return !Character.isLetterOrDigit(c) && " .,/".indexOf(c) < 0;
  }

  private static final class Mermaid implements Diagram.Notation {
    @Override
    public String input(String id, List<String> label) {
      return id + "([" + quote(label) + "])";
    }

    @Override
    public String task(String id, List<String> label) {
      return id + "[" + quote(label) + "]";
    }

    @Override
    public String startGroup(String id, List<String> label, Graph.Kind kind) {
      return "subgraph " + task(id, label);
    }

    @Override
    public String endGroup() {
      return "end";
    }

    @Override
    public String arrow(String from, String to, List<String> label, Diagram.Line line) {
      String shaft =
          switch (line) {
            case VALUE -> " -->";
            case CONDITION -> " -.->";
            case BACK -> " ==>";
          };
      return from + shaft + (label.isEmpty() ? " " : "|" + quote(label) + "| ") + to;
    }
  }
}
