package dev.goose.internal.program;

/** One output of a step. It stands for one value in each cell of the step's space. */
public final class Port {
  private final int index;
  private final String name;
  private final Step step;
  private final int offset;

  Port(int index, String name, Step step) {
    this.index = index;
    this.name = name;
    this.step = step;
    offset = step.space().ports.size();
  }

  /** Returns the position among the program's ports. */
  public int index() {
    return index;
  }

  /** Returns the name that users know the value by. */
  public String name() {
    return name;
  }

  /** Returns the step that writes it. */
  public Step step() {
    return step;
  }

  /** Returns the space of the step that writes it. */
  public Space space() {
    return step.space();
  }

  /** Returns the position among the ports of its space. */
  public int offset() {
    return offset;
  }

  @Override
  public String toString() {
    return name;
  }
}
