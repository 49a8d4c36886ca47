package dev.goose.internal.program;

/**
 * A piece of the user's code. Steps that share one are profiled, limited and remembered together.
 *
 * @param index the position among the program's tasks
 * @param name what users call it, such as {@code close}
 * @param qualifiedName what history calls it, such as {@code com.acme.Momentum.close}
 */
public record TaskId(int index, String name, String qualifiedName) {
  /** Returns what history calls one component of the result, whose size it keeps as a detail. */
  public String partName(int part) {
    return "goose:" + qualifiedName + "[" + part + "]";
  }
}
