package dev.goose.internal.program;

import dev.goose.graph.Needs;
import dev.goose.internal.flow.Policy;
import java.util.List;
import java.util.stream.Stream;

/** One operation, done once for each cell of a space. */
public final class Step {
  /** Which cells a step runs in, and which cells it reads. */
  public enum Shape {
    /** Every cell reads its own key's values. */
    MAP,
    /** Every cell but the first joins two branches of a balanced tree over the port read. */
    BRANCH,
    /** The first cell alone reads the root of that tree; the step reads the leaves and branches. */
    ROOT,
    /** A cell reads the second port in the cell of the key before, or else the first port. */
    CARRY
  }

  private final int index;
  private final String name;
  private final Operation operation;
  private final Shape shape;
  private final Space space;
  private final List<Axis> order;
  private final List<Axis> along;
  private final List<Port> conditions;
  List<Port> reads;
  List<Port> writes = List.of();

  Step(
      int index,
      String name,
      Operation operation,
      Shape shape,
      Space space,
      List<Axis> order,
      List<Axis> along,
      List<Port> reads,
      List<Port> conditions) {
    this.index = index;
    this.name = name;
    this.operation = operation;
    this.shape = shape;
    this.space = space;
    this.order = order;
    this.along = along;
    this.reads = reads;
    this.conditions = conditions;
  }

  /**
   * Returns the position among the program's steps. Each follows what it reads, but for a carry.
   */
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

  /** Returns the axes that it gathers, folds or carries a value along, outermost first. */
  public List<Axis> along() {
    return along;
  }

  /** Returns what it reads, in order: its inputs, then its conditions. */
  public List<Port> reads() {
    return reads;
  }

  /** Returns what it reads, less its conditions. */
  public List<Port> inputs() {
    return conditions.isEmpty() ? reads : reads.subList(0, reads.size() - conditions.size());
  }

  /**
   * Returns the booleans that must be true, or it is skipped, in the order in which they are asked.
   * They include those of its inputs.
   */
  public List<Port> conditions() {
    return conditions;
  }

  /** Returns those of its conditions that the user wrote, and that come with none of its inputs. */
  public List<Port> ownConditions() {
    List<Port> sources = withKeys(reads);
    return conditions.stream()
        .filter(each -> each.step().operation instanceof Operation.Condition)
        .filter(
            each -> sources.stream().noneMatch(source -> source.step().conditions.contains(each)))
        .toList();
  }

  /** Returns some ports, and then those that give it its keys. */
  public List<Port> withKeys(List<Port> ports) {
    return order.isEmpty()
        ? ports
        : Stream.concat(ports.stream(), order.stream().map(Axis::keys)).toList();
  }

  /** Returns how many values a call is given for its inputs. */
  public int operands() {
    int inputs = reads.size() - conditions.size();
    return shape == Shape.MAP ? inputs : shape == Shape.BRANCH ? inputs + 1 : inputs - 1;
  }

  /** Returns whether the read at a position is of another key's value. */
  public boolean carries(int read) {
    return shape == Shape.CARRY && read == 1;
  }

  /** Returns whether it takes a failure of the read at a position as an outcome. */
  public boolean absorbsFailureOf(int read) {
    return read == 0
        && (operation == Operation.Wrap.OUTCOME
            || (operation instanceof Operation.Condition condition && condition.orFailed())
            || (operation instanceof Operation.Gather gather && gather.outcomes()));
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
    if (operation instanceof Operation.EndOfRound) {
      return reads.subList(2, 3);
    } else if (gathers() || shape == Shape.CARRY) {
      return reads.subList(0, 1);
    }
    return shape == Shape.ROOT ? reads.subList(1, 2) : inputs();
  }

  /** Returns whether its calls may have to wait for resources or for room to write files. */
  public boolean needsPermits() {
    return policy().writesFiles() || !policy().needs().equals(Needs.DEFAULT);
  }

  /** Returns whether it brings values out of a space that has more axes. */
  public boolean gathers() {
    return operation instanceof Operation.Collect;
  }

  @Override
  public String toString() {
    return name;
  }
}
