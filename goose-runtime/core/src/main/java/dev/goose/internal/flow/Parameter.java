package dev.goose.internal.flow;

import java.util.List;

/**
 * How a task reads one value.
 *
 * @param view the names of the parts of it that the task can see, or none if it sees them all
 */
public record Parameter(Value source, Mode mode, List<String> view) {
  /** Reads all of the value. */
  public Parameter(Value source, Mode mode) {
    this(source, mode, List.of());
  }

  /** The ways to read. */
  public enum Mode {
    /** All of it; a mapped source arrives as a map. */
    WHOLE,
    /** A mapped source as a map of outcomes. */
    OUTCOMES,
    /** A mapped source's value for the same key. */
    PAIRED,
    /** One element of a collection. */
    ELEMENT,
    /** One value of a map. */
    MAP_VALUE,
    /** Two neighbouring parts of a mapped source, to fold into one. */
    REDUCED,
    /** Nothing, but only once the source is done. */
    AFTER
  }
}
