package dev.goose.internal.program;

import dev.goose.graph.Needs;
import dev.goose.internal.flow.Policy;
import java.util.List;

/** One operation, done once for each cell of a space. */
public final class Step {
  /** Which cells a step runs in, and which cells it reads. */
  public enum Shape {
    /** Every cell reads its own key's values. */
    MAP,
    /** Every cell but the first joins two branches of a balanced tree over the port read. */
    BRANCH,
    /** The first cell alone reads the root of that tree; the step reads the leaves and branches. */
    ROOT
  }

  private final int index;
  private final String name;
  private final Operation operation;
  private final Shape shape;
  private final Space space;
  private final List<Axis> order;
  private final List<Port> reads;
  List<Port> writes = List.of();

  Step(
      int index,
      String name,
      Operation operation,
      Shape shape,
      Space space,
      List<Axis> order,
      List<Port> reads) {
    this.index = index;
    this.name = name;
    this.operation = operation;
    this.shape = shape;
    this.space = space;
    this.order = order;
    this.reads = reads;
  }

  /** Returns the position among the program's steps, where each follows those that it reads. */
  public int index() {
    return index;
  }

  /** Returns the name; inside a sub-pipeline, a path such as {@code signal/close}. */
  public String name() {
    return name;
  }

  /** Returns what it does. */
  public Operation operation() {
    return operation;
  }

  /** Returns which cells it runs in. */
  public Shape shape() {
    return shape;
  }

  /** Returns what it is mapped over. */
  public Space space() {
    return space;
  }

  /** Returns every axis that it is mapped over, outermost first, in the order that users see. */
  public List<Axis> order() {
    return order;
  }

  /** Returns the last of those, which are its own space's. */
  public List<Axis> ownAxes() {
    return order.subList(order.size() - space.axes().size(), order.size());
  }

  /** Returns what it reads, in order. */
  public List<Port> reads() {
    return reads;
  }

  /** Returns what it writes: the result, then each part of it. */
  public List<Port> writes() {
    return writes;
  }

  /** Returns how to run it. */
  public Policy policy() {
    return operation instanceof Operation.Call call ? call.policy() : Policy.DEFAULT;
  }

  /** Returns the ports whose values a step of GOOSE's own hands on, in whole or in part. */
  public List<Port> handsOn() {
    if (operation instanceof Operation.Key) {
      return List.of(space.axes().get(0).keys());
    }
    return gathers() ? reads.subList(0, 1) : shape == Shape.ROOT ? reads.subList(1, 2) : reads;
  }

  /** Returns whether its calls may have to wait for resources or for room to write files. */
  public boolean needsPermits() {
    return policy().writesFiles() || !policy().needs().equals(Needs.DEFAULT);
  }

  /** Returns whether it brings values out of a child space. */
  public boolean gathers() {
    return operation instanceof Operation.Collect;
  }

  @Override
  public String toString() {
    return name;
  }
}
