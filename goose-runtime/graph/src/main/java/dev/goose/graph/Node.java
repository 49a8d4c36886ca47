package dev.goose.graph;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A task with ordered inputs and outputs or, as a {@link Graph}, a group of tasks. Immutable. */
public sealed class Node implements GraphElement permits Graph {
  private final String id;
  private final String task;
  private final List<Endpoint> inputs;
  private final List<Endpoint> outputs;
  private final List<String> axes;
  private final Needs needs;
  private final Cost cost;
  private final Map<String, String> attributes;

  Node(Builder builder) {
    id = builder.id;
    task = builder.task;
    inputs = builder.inputs;
    outputs = builder.outputs;
    axes = builder.axes;
    needs = builder.needs;
    cost = builder.cost;
    attributes = builder.attributes;
  }

  /** Starts a node with no endpoints, whose task is named as the node is. */
  public static Builder builder(String id) {
    return new Builder(id);
  }

  /** Returns the name that sets this node apart from the others. */
  public final String id() {
    return id;
  }

  /** Returns the name that history keeps this node's costs under, which many nodes may share. */
  public final String task() {
    return task;
  }

  /** Returns the inputs, in parameter order. */
  public final List<Endpoint> inputs() {
    return inputs;
  }

  /** Returns the outputs, in order. */
  public final List<Endpoint> outputs() {
    return outputs;
  }

  /** Returns the axes that this node is yet to be expanded over; none if it runs once. */
  public final List<String> axes() {
    return axes;
  }

  /** Returns what the node must be given before it can run. */
  public final Needs needs() {
    return needs;
  }

  /** Returns its needs, with the memory that its cost says it uses if that is more. */
  public final Needs effectiveNeeds() {
    long used = (long) cost.get(Cost.Dimension.MEMORY).orElse(0);
    return used <= needs.memory()
        ? needs
        : new Needs(needs.cpus(), used, needs.gpus(), needs.labels(), needs.maxConcurrent());
  }

  @Override
  public final Cost cost() {
    return cost;
  }

  /** Returns notes that optimisers carry along unread, sorted by name. */
  public final Map<String, String> attributes() {
    return attributes;
  }

  /** Returns this node with another cost. */
  public Node withCost(Cost cost) {
    return toBuilder().cost(cost).build();
  }

  /** Returns a builder that holds everything about this node but a graph's members. */
  public final Builder toBuilder() {
    Builder builder = new Builder(id).task(task).inputs(inputs).outputs(outputs).axes(axes);
    builder.attributes = attributes;
    return builder.needs(needs).cost(cost);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Node that
        && (this instanceof Graph) == (that instanceof Graph)
        && id.equals(that.id)
        && task.equals(that.task)
        && inputs.equals(that.inputs)
        && outputs.equals(that.outputs)
        && axes.equals(that.axes)
        && needs.equals(that.needs)
        && cost.equals(that.cost)
        && attributes.equals(that.attributes);
  }

  @Override
  public int hashCode() {
    return Objects.hash(id, task, cost);
  }

  @Override
  public String toString() {
    return id;
  }

  static Map<String, String> sorted(Map<String, String> attributes) {
    return attributes.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(attributes));
  }

  /** Collects the properties of a node. */
  public static final class Builder {
    private String id;
    private String task;
    private List<Endpoint> inputs = List.of();
    private List<Endpoint> outputs = List.of();
    private List<String> axes = List.of();
    private Needs needs = Needs.DEFAULT;
    private Cost cost = Cost.unknown();
    private Map<String, String> attributes = Map.of();

    private Builder(String id) {
      this.id = id;
      this.task = id;
    }

    /** Sets {@link Node#id()}. */
    public Builder id(String id) {
      this.id = id;
      return this;
    }

    /** Sets {@link Node#task()}. */
    public Builder task(String task) {
      this.task = task;
      return this;
    }

    /** Sets {@link Node#inputs()}. */
    public Builder inputs(List<Endpoint> inputs) {
      this.inputs = List.copyOf(inputs);
      return this;
    }

    /** Sets {@link Node#outputs()}. */
    public Builder outputs(List<Endpoint> outputs) {
      this.outputs = List.copyOf(outputs);
      return this;
    }

    /** Sets {@link Node#axes()}. */
    public Builder axes(List<String> axes) {
      this.axes = List.copyOf(axes);
      return this;
    }

    /** Sets {@link Node#needs()}. */
    public Builder needs(Needs needs) {
      this.needs = needs;
      return this;
    }

    /** Sets {@link Node#cost()}. */
    public Builder cost(Cost cost) {
      this.cost = cost;
      return this;
    }

    /** Sets {@link Node#attributes()}. */
    public Builder attributes(Map<String, String> attributes) {
      this.attributes = sorted(attributes);
      return this;
    }

    /** Returns a node that is a single task. */
    public Node build() {
      return new Node(this);
    }

    /** Returns a graph whose endpoints are mapped to those of its members. */
    public Graph build(Graph.Kind kind, Graph.Members members) {
      return new Graph(this, kind, members);
    }
  }
}
