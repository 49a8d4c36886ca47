package dev.goose.internal.graph.format;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.goose.graph.Cost;
import dev.goose.graph.Cost.Dimension;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Needs;
import dev.goose.graph.Node;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the graph format, leaving out whatever has its default. */
public final class GraphWriter {
  private static final List<Dimension> DIMENSIONS = List.of(Dimension.values());

  private final JsonGenerator out;
  private int elements;

  private GraphWriter(JsonGenerator out) {
    this.out = out;
  }

  /**
   * Writes a graph as the next value of a document.
   *
   * @throws InvalidGraphException if it is past the limits of what can be read back
   */
  public static void write(Graph graph, JsonGenerator out) throws IOException {
    new GraphWriter(out).node(graph, 1);
  }

  private void node(Node node, int depth) throws IOException {
    out.writeStartObject();
    if (depth == 1) {
      out.writeNumberField("version", GraphReader.VERSION);
    }
    out.writeStringField("id", node.id());
    if (!node.task().equals(node.id())) {
      out.writeStringField("task", node.task());
    }
    list("inputs", node.inputs(), this::endpoint);
    list("outputs", node.outputs(), this::endpoint);
    list("axes", node.axes(), out::writeString);
    needs(node.needs());
    cost(node.cost());
    attributes(node.attributes());
    if (node instanceof Graph graph) {
      members(graph, depth);
    }
    out.writeEndObject();
  }

  private void members(Graph graph, int depth) throws IOException {
    elements += graph.nodes().size() + graph.edges().size();
    GraphReader.checkLimits(depth, elements, GraphReader.MAX_ELEMENTS);
    if (graph.kind() == Graph.Kind.FUSED) {
      out.writeStringField("kind", "fused");
    }
    list(
        "inputTargets",
        graph.members().inputTargets(),
        targets -> array(targets, target -> port(graph, target, "input")));
    list("outputSources", graph.members().outputSources(), port -> port(graph, port, "output"));
    out.writeFieldName("nodes");
    array(graph.nodes(), member -> node(member, depth + 1));
    list("edges", graph.edges(), edge -> edge(graph, edge));
  }

  private void edge(Graph graph, DirectedEdge edge) throws IOException {
    out.writeStartObject();
    out.writeStringField("from", graph.nodes().get(edge.source()).id());
    number("output", edge.output(), 0);
    out.writeStringField("to", graph.nodes().get(edge.target()).id());
    number("input", edge.input(), 0);
    cost(edge.cost());
    out.writeEndObject();
  }

  private void port(Graph graph, Port port, String side) throws IOException {
    out.writeStartObject();
    out.writeStringField("node", graph.nodes().get(port.node()).id());
    number(side, port.endpoint(), 0);
    out.writeEndObject();
  }

  private void endpoint(Endpoint endpoint) throws IOException {
    if (endpoint.attributes().isEmpty()) {
      out.writeString(endpoint.name());
      return;
    }
    out.writeStartObject();
    out.writeStringField("name", endpoint.name());
    attributes(endpoint.attributes());
    out.writeEndObject();
  }

  private void needs(Needs needs) throws IOException {
    // Trying identity first spares javac's processor the linking of a record's equals.
    if (Objects.equals(needs, Needs.DEFAULT)) {
      return;
    }
    out.writeObjectFieldStart("needs");
    number("cpus", needs.cpus(), 1);
    number("memory", needs.memory(), 0);
    number("gpus", needs.gpus(), 0);
    list("labels", needs.labels(), out::writeString);
    number("maxConcurrent", needs.maxConcurrent(), 0);
    out.writeEndObject();
  }

  private void cost(Cost cost) throws IOException {
    if (Objects.equals(cost, Cost.unknown())) {
      return;
    }
    out.writeObjectFieldStart("cost");
    for (Dimension dimension : DIMENSIONS) {
      double amount = cost.get(dimension).orElse(Double.NaN);
      if (Double.compare(amount, (double) (long) amount) == 0) {
        out.writeNumberField(GraphReader.fieldOf(dimension), (long) amount);
      } else if (!Double.isNaN(amount)) {
        out.writeNumberField(GraphReader.fieldOf(dimension), amount);
      }
    }
    out.writeEndObject();
  }

  private void attributes(Map<String, String> attributes) throws IOException {
    if (attributes.isEmpty()) {
      return;
    }
    out.writeObjectFieldStart("attributes");
    for (Map.Entry<String, String> attribute : attributes.entrySet()) {
      out.writeStringField(attribute.getKey(), attribute.getValue());
    }
    out.writeEndObject();
  }

  private void number(String field, long value, long byDefault) throws IOException {
    if (value != byDefault) {
      out.writeNumberField(field, value);
    }
  }

  private <T> void list(String field, List<T> items, Item<T> item) throws IOException {
    if (!items.isEmpty()) {
      out.writeFieldName(field);
      array(items, item);
    }
  }

  private <T> void array(List<T> items, Item<T> item) throws IOException {
    out.writeStartArray();
    for (T each : items) {
      item.write(each);
    }
    out.writeEndArray();
  }

  private interface Item<T> {
    void write(T item) throws IOException;
  }
}
