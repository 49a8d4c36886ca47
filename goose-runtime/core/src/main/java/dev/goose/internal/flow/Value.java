package dev.goose.internal.flow;

import java.util.List;

/** Something in a blueprint that has a name and can be read. Values are equal by identity. */
public final class Value {
  /** What a value is. */
  public enum Kind {
    /** Supplied by the caller. */
    INPUT,
    /** Made on each worker from inputs. */
    RESOURCE,
    /** Returned by a task. */
    RESULT,
    /** The completion of a task that returns nothing. */
    EFFECT,
    /** A record whose components are values too. */
    RECORD,
    /** A record put together from several outputs of a sub-pipeline. */
    ASSEMBLY
  }

  private final int index;
  private final String name;
  private final Kind kind;
  private final List<Value> axes;

  public Value(int index, String name, Kind kind, List<Value> axes) {
    this.index = index;
    this.name = name;
    this.kind = kind;
    this.axes = axes;
  }

  /** Returns the position among the blueprint's values. */
  public int index() {
    return index;
  }

  /** Returns the name, which several tasks of a builder may share. */
  public String name() {
    return name;
  }

  /** Returns what this is. */
  public Kind kind() {
    return kind;
  }

  /** Returns the collections that this is mapped over, outermost first. */
  public List<Value> axes() {
    return axes;
  }

  @Override
  public String toString() {
    return name;
  }
}
